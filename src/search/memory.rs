//! How much memory the machine can really give.

/// Free bytes, where the system tells. Linux grants more than it has and kills the process that
/// uses it, so a successful allocation proves nothing there.
pub fn available() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).ok();
    let machine = read("/proc/meminfo").and_then(|text| available_in_meminfo(&text));
    let container = read("/sys/fs/cgroup/memory.max").and_then(|text| text.trim().parse().ok());
    machine.into_iter().chain(container).min()
}

fn available_in_meminfo(text: &str) -> Option<u64> {
    let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    kibibytes.checked_mul(1024)
}

#[cfg(test)]
mod tests {
    #[test]
    fn meminfo_gives_bytes() {
        let text = "MemTotal: 900 kB\nMemFree: 100 kB\nMemAvailable:     500 kB\n";
        assert_eq!(super::available_in_meminfo(text), Some(512_000));
    }
}
