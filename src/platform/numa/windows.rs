//! NUMA nodes and processor groups on Windows.
//!
//! Before Windows 11 a thread runs in one processor group of at most 64 CPUs. So a NUMA node that spans
//! groups is split into one node for each, and binding workers to nodes spreads them over the groups.

use std::collections::BTreeMap;
use std::{io, mem, ptr};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Kernel::PROCESSOR_NUMBER;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentProcess, GetCurrentThread,
    GetNumaProcessorNodeEx, GetProcessAffinityMask, SetThreadGroupAffinity,
};
use windows_sys::core::{BOOL, s, w};

use super::CpuSet;

const GROUP_SIZE: usize = usize::BITS as usize;

/// The CPUs that this process may use, for each NUMA node and processor group.
pub fn nodes() -> Vec<CpuSet> {
    // SAFETY: the call has no arguments and only reads system information.
    let groups = unsafe { GetActiveProcessorGroupCount() };
    // A process's affinity mask can describe only one group.
    let allowed = if groups == 1 { process_mask() } else { usize::MAX };
    let mut nodes = BTreeMap::<_, Vec<_>>::new();
    for group in 0..groups {
        // SAFETY: any group number is valid; an unknown one has no processors.
        let processors = unsafe { GetActiveProcessorCount(group) } as usize;
        for number in (0..processors.min(GROUP_SIZE)).filter(|number| allowed >> number & 1 != 0) {
            let cpu = usize::from(group) * GROUP_SIZE + number;
            nodes.entry((numa_node(group, number as u8), group)).or_default().push(cpu);
        }
    }
    nodes.into_values().map(CpuSet::from_iter).collect()
}

fn process_mask() -> usize {
    let (mut process, mut system) = (0, 0);
    // SAFETY: the handle of the current process is always valid, and both pointers are to live integers.
    let is_known = unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut process, &mut system) } != 0;
    if is_known && process != 0 { process } else { usize::MAX }
}

/// `None` if the system does not say.
fn numa_node(group: u16, number: u8) -> Option<u16> {
    let (processor, mut node) = (PROCESSOR_NUMBER { Group: group, Number: number, Reserved: 0 }, 0);
    // SAFETY: both pointers are to live values of the types that the call expects.
    (unsafe { GetNumaProcessorNodeEx(&processor, &mut node) } != 0).then_some(node)
}

/// `cpus` must be among those of [`nodes`]. They can span processor groups only from Windows 11 on.
pub fn bind_this_thread(cpus: &CpuSet) -> io::Result<()> {
    let cpus: Vec<_> = cpus.iter().collect();
    let affinity = |group: &[usize]| GROUP_AFFINITY {
        Mask: group.iter().map(|cpu| 1 << (cpu % GROUP_SIZE)).sum(),
        Group: (group[0] / GROUP_SIZE) as u16,
        Reserved: [0; 3],
    };
    let masks: Vec<_> =
        cpus.chunk_by(|cpu, next| cpu / GROUP_SIZE == next / GROUP_SIZE).map(affinity).collect();
    let result = if let [mask] = &masks[..] {
        // SAFETY: the handle of the current thread is always valid, `mask` is live, and the last pointer may be null.
        unsafe { SetThreadGroupAffinity(GetCurrentThread(), mask, ptr::null_mut()) }
    } else {
        let set_masks = find_set_thread_selected_cpu_set_masks()?;
        // SAFETY: the handle is valid, and the pointer and the count describe `masks`.
        unsafe { set_masks(GetCurrentThread(), masks.as_ptr(), masks.len() as u16) }
    };
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

type SetMasks = unsafe extern "system" fn(HANDLE, *const GROUP_AFFINITY, u16) -> BOOL;

/// Looked up at run time, because a binary that imports it does not start on Windows 10.
fn find_set_thread_selected_cpu_set_masks() -> io::Result<SetMasks> {
    // SAFETY: both names end in a zero, and kernel32 stays loaded in every process.
    let found =
        unsafe { GetProcAddress(GetModuleHandleW(w!("kernel32.dll")), s!("SetThreadSelectedCpuSetMasks")) };
    let found =
        found.ok_or_else(|| io::Error::other("before Windows 11, a node cannot span processor groups"))?;
    // SAFETY: `SetMasks` is the function's documented signature.
    Ok(unsafe { mem::transmute::<unsafe extern "system" fn() -> isize, SetMasks>(found) })
}
