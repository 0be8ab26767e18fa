//! Large allocations, how much room there is for them, and cache hints.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed slice in its own mapping, on huge pages where the system grants them.
///
/// Pages take memory only when first written, on the NUMA node of the thread that writes.
pub struct HugeSlice<T> {
    map: MmapRaw,
    padding: usize,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> HugeSlice<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        let bytes = len.checked_mul(size_of::<T>()).and_then(|bytes| bytes.checked_add(HUGE_PAGE));
        let map = MmapRaw::from(MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?);
        // Only advice: a kernel without huge pages refuses it, and small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let padding = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { map, padding, len, items: PhantomData })
    }

    pub fn collect(items: impl ExactSizeIterator<Item = T>) -> io::Result<Self> {
        let mut slice = Self::zeroed(items.len())?;
        slice.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
        Ok(slice)
    }
}

impl<T: Zeroable> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` left room for `len` items after `padding`, which aligns them. They start as
        // zeros, a valid `T`, the map lives as long as `self`, and it is borrowed through `self` alone.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().add(self.padding).cast(), self.len) }
    }
}

impl<T: Zeroable> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.padding).cast(), self.len) }
    }
}

/// The bytes that this process can still touch without being killed, if the system says.
pub fn available_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let pid = sysinfo::get_current_pid().ok()?;
    let own_process = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(own_process, false, ProcessRefreshKind::nothing().without_tasks());
    let cgroup = system.process(pid).and_then(|process| process.cgroup_limits());
    // The group's own figure for free memory counts the page cache as used, though it gives way.
    let in_cgroup = cgroup.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    (system.total_memory() > 0).then(|| system.available_memory().min(in_cgroup))
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on timing, and every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect but on timing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
