//! The three-dimensional board, which the page loads as one module when it is asked for.

/// The scripts of that module, each listed after those that it imports.
pub const SCRIPTS: &[&str] = &[
    include_str!("../../../web/dom.js"),
    include_str!("../../../web/position.js"),
    include_str!("space.js"),
    include_str!("camera.js"),
    include_str!("orbit.js"),
    include_str!("outline.js"),
    include_str!("mesh.js"),
    include_str!("lathe.js"),
    include_str!("carving.js"),
    include_str!("knight.js"),
    include_str!("pieces.js"),
    include_str!("veneer.js"),
    include_str!("marks.js"),
    include_str!("shaders.js"),
    include_str!("gpu.js"),
    include_str!("renderer.js"),
    include_str!("board-3d.js"),
];
