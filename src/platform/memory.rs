//! Large allocations on huge pages, and cache hints.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

#[cfg(windows)]
use super::large_pages::LargePages;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// The owner of a [`HugeSlice`]'s memory.
enum Pages {
    Mapped(MmapRaw),
    #[cfg(windows)]
    Large(LargePages),
}

impl Pages {
    fn zeroed(bytes: usize) -> io::Result<Self> {
        #[cfg(windows)]
        if let Some(pages) = LargePages::allocate(bytes) {
            return Ok(Self::Large(pages));
        }
        let with_alignment = bytes.checked_add(HUGE_PAGE).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapRaw::from(MmapMut::map_anon(with_alignment)?);
        // Only advice: a kernel without transparent huge pages refuses it, and small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map))
    }

    /// The first byte that is aligned to a huge page.
    fn start(&self) -> *mut u8 {
        match self {
            Self::Mapped(map) => map.as_mut_ptr().map_addr(|address| address.next_multiple_of(HUGE_PAGE)),
            #[cfg(windows)]
            Self::Large(pages) => pages.start(),
        }
    }
}

/// A zeroed slice in its own mapping, on huge pages where the system grants them, which saves TLB misses.
///
/// Pages take memory only when first written, on the NUMA node of the thread that writes (first touch).
pub struct HugeSlice<T> {
    start: *mut T,
    len: usize,
    pages: Pages,
}

// SAFETY: the slice owns its items as a `Box<[T]>` would, and its pages can be freed by any thread.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: a shared reference gives only shared references to the items.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

impl<T: Zeroable> HugeSlice<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= 4096) };
        let pages = Pages::zeroed(len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?)?;
        Ok(Self { start: pages.start().cast(), len, pages })
    }

    /// Whether Windows granted large pages. Other systems do not say.
    pub fn has_large_pages(&self) -> bool {
        !matches!(self.pages, Pages::Mapped(_))
    }

    pub fn collect(items: impl ExactSizeIterator<Item = T>) -> io::Result<Self> {
        let mut slice = Self::zeroed(items.len())?;
        slice.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
        Ok(slice)
    }

    pub fn try_clone(&self) -> io::Result<Self>
    where
        T: Copy,
    {
        Self::collect(self.iter().copied())
    }
}

impl<T: Zeroable> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `start` is aligned and has room for `len` items. They begin as zeros, which are a valid `T`.
        // The pages live as long as `self`, and are borrowed through `self` alone.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T: Zeroable> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    prefetch_address(std::ptr::from_ref(item).cast());
}

/// The same for an item of several cache lines.
#[inline(always)]
pub fn prefetch_whole<T>(item: &T) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch_address(std::ptr::from_ref(item).cast::<i8>().wrapping_add(offset));
    }
}

/// Starts loading `LINES` cache lines from `items[index]` on. Lines past the end do no harm, so nothing is checked.
#[inline(always)]
pub fn prefetch_lines<const LINES: usize, T>(items: &[T], index: usize) {
    for line in 0..LINES {
        prefetch_address(items.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
}

#[inline(always)]
fn prefetch_address(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on timing, and every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(address, _MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect but on timing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
