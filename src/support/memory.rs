//! How much memory the machine can really give.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Free bytes on the machine and in the process's container, where the system tells. Linux grants
/// more than it has and kills the process that uses it, so an allocation proves nothing there.
pub fn available() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let limits = system.process(own).and_then(|process| process.cgroup_limits());
    // A container's own figure counts cached files, which make way.
    let container = limits.map(|it| it.total_memory.saturating_sub(it.rss));
    container.into_iter().chain(Some(system.available_memory()).filter(|&free| free > 0)).min()
}
