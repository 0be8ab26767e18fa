//! Large pages on Windows. They need the user right "Lock pages in memory", and contiguous free memory.

use std::ptr::{self, NonNull};
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::{CloseHandle, ERROR_SUCCESS, GetLastError};
use windows_sys::Win32::Security::{
    AdjustTokenPrivileges, LookupPrivilegeValueW, SE_LOCK_MEMORY_NAME, SE_PRIVILEGE_ENABLED,
    TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES,
};
use windows_sys::Win32::System::Memory::{
    GetLargePageMinimum, MEM_COMMIT, MEM_LARGE_PAGES, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc,
    VirtualFree,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// Zeroed memory. Unlike small pages, these are placed on a NUMA node when allocated, not when first written.
pub struct LargePages(NonNull<u8>);

impl LargePages {
    /// `None` if the system does not grant them.
    pub fn allocate(bytes: usize) -> Option<Self> {
        static HAS_PRIVILEGE: LazyLock<bool> = LazyLock::new(enable_privilege);
        // SAFETY: the call has no arguments and only reads system information.
        let page = unsafe { GetLargePageMinimum() };
        let rounded = bytes.checked_next_multiple_of(page).filter(|_| *HAS_PRIVILEGE)?;
        let kind = MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES;
        // SAFETY: with a null address the call makes a new allocation, and touches no existing memory.
        NonNull::new(unsafe { VirtualAlloc(ptr::null(), rounded, kind, PAGE_READWRITE) }.cast()).map(Self)
    }

    pub fn start(&self) -> *mut u8 {
        self.0.as_ptr()
    }
}

impl Drop for LargePages {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `VirtualAlloc`, and this is its only owner.
        unsafe { VirtualFree(self.0.as_ptr().cast(), 0, MEM_RELEASE) };
    }
}

/// Enables `SeLockMemoryPrivilege`, which is disabled by default even for a user who holds it.
fn enable_privilege() -> bool {
    let mut token = ptr::null_mut();
    // SAFETY: the handle of the current process is always valid, and `token` is live.
    if unsafe { OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &mut token) } == 0 {
        return false;
    }
    let mut wanted = TOKEN_PRIVILEGES { PrivilegeCount: 1, ..TOKEN_PRIVILEGES::default() };
    wanted.Privileges[0].Attributes = SE_PRIVILEGE_ENABLED;
    // SAFETY: `token` is open until it is closed here, `wanted` is live, and the null pointers are optional.
    unsafe {
        let is_enabled = LookupPrivilegeValueW(ptr::null(), SE_LOCK_MEMORY_NAME, &mut wanted.Privileges[0].Luid) != 0
            && AdjustTokenPrivileges(token, 0, &wanted, 0, ptr::null_mut(), ptr::null_mut()) != 0
            // The call succeeds even if the user lacks the right, which only the last error tells.
            && GetLastError() == ERROR_SUCCESS;
        CloseHandle(token);
        is_enabled
    }
}
