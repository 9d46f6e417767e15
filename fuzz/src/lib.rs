//! What the fuzz targets do. It lives in the main test suite, which runs it and lints it.

#[path = "../../tests/suite/fuzz/damage.rs"]
pub mod damage;
#[path = "../../tests/suite/gltf.rs"]
pub mod gltf;
#[path = "../../tests/suite/import/invariants.rs"]
mod invariants;
#[path = "../../tests/suite/fuzz/targets.rs"]
pub mod targets;

use gltf::glb;
