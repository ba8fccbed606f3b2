#[global_allocator]
static ALLOCATOR: plyward::internals::Allocator = plyward::internals::Allocator;

fn main() -> std::process::ExitCode {
    plyward::run()
}
