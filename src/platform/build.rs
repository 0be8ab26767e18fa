//! What the build script has recorded about this build.

/// The package's version. An optimised build from Git adds its commit, unless that has the release's tag.
pub const VERSION: &str = env!("BUILD_VERSION");
/// The compiler's name and version.
pub const COMPILER: &str = env!("BUILD_COMPILER");
/// The target triple.
pub const TARGET: &str = env!("BUILD_TARGET");
