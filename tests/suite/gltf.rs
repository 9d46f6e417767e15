//! Builds small glTF files for tests.
//!
//! ```ignore
//! let mut file = Gltf::default();
//! let red = file.color_material([1.0, 0.0, 0.0, 1.0]);
//! let cube = file.cube_mesh(Some(red));
//! file.root(json!({ "mesh": cube, "translation": [0, 0, -5] }));
//! let asset = file.import();
//! ```
//!
//! Each method that adds something gives its index. Whatever has no method goes in through `add` or `json`.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use bytemuck::Pod;
use drawscope::import::{Asset, ImportError, Limits, Progress, import_bytes};
use glam::{Mat4, Vec3};
use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::{Value, json};

/// A glTF file with one buffer and one scene.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{}] }), buffer: Vec::new() }
    }
}

/// A number that an accessor can hold.
pub trait Component: Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty: $code:literal),+) => { $(impl Component for $type { const CODE: u32 = $code; })+ };
}
components!(i8: 5120, u8: 5121, i16: 5122, u16: 5123, u32: 5125, f32: 5126);

fn push(list: &mut Value, entry: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().expect("a list");
    list.push(entry);
    list.len() - 1
}

impl Gltf {
    /// Appends to a top-level list, such as `"cameras"`.
    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        push(&mut self.json[list], entry)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// Vectors of 1 to 4 components, or 4×4 matrices.
    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let count = elements.len();
        self.add("accessors", json!({ "bufferView": view, "componentType": T::CODE, "count": count, "type": shape }))
    }

    pub fn scalars<T: Component>(&mut self, values: &[T]) -> usize {
        self.accessor(values.as_chunks::<1>().0)
    }

    /// An accessor of integers that stand for fractions.
    pub fn normalized<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let accessor = self.accessor(elements);
        self.json["accessors"][accessor]["normalized"] = json!(true);
        accessor
    }

    /// The JSON of a primitive that has positions alone: the triangle of the origin, +X and +Y.
    pub fn triangle(&mut self) -> Value {
        json!({ "attributes": { "POSITION": self.accessor(&[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]) } })
    }

    /// The JSON of a primitive: a unit square around the origin that faces +Z, with normals and upright UVs.
    pub fn quad(&mut self) -> Value {
        self.squares(&[(Vec3::X, Vec3::Y)], 0.0)
    }

    /// The JSON of a primitive: a unit cube around the origin, of 24 vertices with normals and UVs.
    /// Clones of it share its geometry; a second call makes another.
    pub fn cube(&mut self) -> Value {
        let [x, y, z] = Vec3::AXES;
        self.squares(&[(x, y), (-x, y), (-z, y), (z, y), (x, -z), (x, z)], 0.5)
    }

    fn squares(&mut self, right_and_up: &[(Vec3, Vec3)], distance: f32) -> Value {
        let (mut positions, mut normals, mut uvs, mut indices) = (vec![], vec![], vec![], vec![]);
        for &(right, up) in right_and_up {
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| positions.len() as u16 + corner));
            for [u, v] in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0_f32]] {
                positions.push((right.cross(up) * distance + right * (u - 0.5) + up * (0.5 - v)).to_array());
                normals.push(right.cross(up).to_array());
                uvs.push([u, v]);
            }
        }
        let (positions, normals, uvs) = (self.accessor(&positions), self.accessor(&normals), self.accessor(&uvs));
        let attributes = json!({ "POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs });
        json!({ "attributes": attributes, "indices": self.scalars(&indices) })
    }

    fn vertex_count(&self, primitive: &Value) -> usize {
        let positions = primitive["attributes"]["POSITION"].as_u64().expect("positions") as usize;
        self.json["accessors"][positions]["count"].as_u64().expect("a count") as usize
    }

    /// `primitive` with every vertex bound wholly to one joint of its skin.
    pub fn skinned(&mut self, mut primitive: Value, joint: u16) -> Value {
        let count = self.vertex_count(&primitive);
        primitive["attributes"]["JOINTS_0"] = json!(self.accessor(&vec![[joint, 0, 0, 0]; count]));
        primitive["attributes"]["WEIGHTS_0"] = json!(self.accessor(&vec![[1.0_f32, 0.0, 0.0, 0.0]; count]));
        primitive
    }

    /// `primitive` with one more morph target, which moves every vertex alike.
    pub fn morphed(&mut self, mut primitive: Value, displacement: [f32; 3]) -> Value {
        let displacements = self.accessor(&vec![displacement; self.vertex_count(&primitive)]);
        push(&mut primitive["targets"], json!({ "POSITION": displacements }));
        primitive
    }

    /// A mesh of one primitive.
    pub fn mesh(&mut self, mut primitive: Value, material: Option<usize>) -> usize {
        if let Some(material) = material {
            primitive["material"] = json!(material);
        }
        self.add("meshes", json!({ "primitives": [primitive] }))
    }

    /// A mesh of a new cube.
    pub fn cube_mesh(&mut self, material: Option<usize>) -> usize {
        let cube = self.cube();
        self.mesh(cube, material)
    }

    pub fn material(&mut self, material: Value) -> usize {
        self.add("materials", material)
    }

    /// A rough non-metal, which blends if its alpha is under 1.
    pub fn color_material(&mut self, rgba: [f32; 4]) -> usize {
        let mode = if rgba[3] < 1.0 { "BLEND" } else { "OPAQUE" };
        self.material(
            json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": rgba, "metallicFactor": 0 } }),
        )
    }

    /// An image in the buffer, from the bytes of its file.
    pub fn image(&mut self, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }))
    }

    /// A texture of a new PNG image, from rows of `width` pixels.
    pub fn texture(&mut self, width: u32, pixels: &[[u8; 4]]) -> usize {
        let image = self.image(&png(width, pixels));
        self.add("textures", json!({ "source": image }))
    }

    /// A node in no scene, to be some node's child.
    pub fn node(&mut self, node: Value) -> usize {
        self.add("nodes", node)
    }

    /// A node at the top of the scene.
    pub fn root(&mut self, node: Value) -> usize {
        let node = self.node(node);
        push(&mut self.json["scenes"][0]["nodes"], json!(node));
        node
    }

    /// A root node with a new mesh of one primitive.
    pub fn show(&mut self, primitive: Value, material: Option<usize>) -> usize {
        let mesh = self.mesh(primitive, material);
        self.root(json!({ "mesh": mesh }))
    }

    /// A root node that draws `mesh` at each of `translations`, through `EXT_mesh_gpu_instancing`.
    pub fn instances(&mut self, mesh: usize, translations: &[[f32; 3]]) -> usize {
        let attributes = json!({ "TRANSLATION": self.accessor(translations) });
        self.root(json!({ "mesh": mesh, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } }))
    }

    /// A `KHR_lights_punctual` light; gives the `extensions` of a node that carries it.
    pub fn light(&mut self, light: Value) -> Value {
        let light = push(&mut self.json["extensions"]["KHR_lights_punctual"]["lights"], light);
        json!({ "KHR_lights_punctual": { "light": light } })
    }

    /// Leaves out the inverse bind matrices if there are none.
    pub fn skin(&mut self, joints: &[usize], inverse_binds: &[Mat4]) -> usize {
        let mut skin = json!({ "joints": joints });
        if !inverse_binds.is_empty() {
            let matrices: Vec<_> = inverse_binds.iter().map(Mat4::to_cols_array).collect();
            skin["inverseBindMatrices"] = json!(self.accessor(&matrices));
        }
        self.add("skins", skin)
    }

    /// Adds a linear channel to the first animation, and gives its sampler's index.
    /// `path` is `"translation"`, `"rotation"`, `"scale"` or `"weights"`.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, keys: &[(f32, [f32; N])]) -> usize {
        self.channel(json!({ "node": node, "path": path }), keys)
    }

    /// As `animate`, through `KHR_animation_pointer`.
    pub fn animate_pointer<const N: usize>(&mut self, pointer: &str, keys: &[(f32, [f32; N])]) -> usize {
        self.channel(
            json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } }),
            keys,
        )
    }

    fn channel<const N: usize>(&mut self, target: Value, keys: &[(f32, [f32; N])]) -> usize {
        let (times, values): (Vec<_>, Vec<_>) = keys.iter().copied().unzip();
        let output =
            if target["path"] == "weights" { self.scalars(values.as_flattened()) } else { self.accessor(&values) };
        let sampler = json!({ "input": self.scalars(&times), "output": output });
        if self.json.get("animations").is_none() {
            self.add("animations", json!({}));
        }
        let sampler = push(&mut self.json["animations"][0]["samplers"], sampler);
        push(&mut self.json["animations"][0]["channels"], json!({ "sampler": sampler, "target": target }));
        sampler
    }

    /// The JSON, with a first buffer at `uri`, or else in the GLB's chunk.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        if json.get("buffers").is_none() && !self.buffer.is_empty() {
            json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        if let Some(uri) = uri.filter(|_| !self.buffer.is_empty()) {
            json["buffers"][0]["uri"] = json!(uri);
        }
        json.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        glb(&[(b"JSON", &text), (b"BIN\0", &self.buffer)])
    }

    /// Writes a `.gltf` with a `.bin` beside it if `path` ends so, and otherwise a GLB.
    pub fn write(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| extension == "gltf") {
            let buffer = path.with_extension("bin");
            std::fs::write(&buffer, &self.buffer).unwrap();
            std::fs::write(path, self.text(buffer.file_name().and_then(|name| name.to_str()))).unwrap();
        } else {
            std::fs::write(path, self.glb()).unwrap();
        }
        path.to_owned()
    }

    pub fn try_import(&self) -> Result<Asset, ImportError> {
        import_bytes(&self.glb(), "test.glb", Limits::default(), &Progress::default())
    }

    /// Imports a file that must open without a warning.
    #[track_caller]
    pub fn import(&self) -> Asset {
        let asset = self.try_import().unwrap();
        assert_eq!(asset.warnings, [""; 0]);
        asset
    }
}

/// A GLB of these chunks, each a type and its bytes.
pub fn glb(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunk = |&(kind, bytes): &(&[u8; 4], &[u8])| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body: Vec<u8> = chunks.iter().flat_map(chunk).collect();
    [b"glTF", &2_u32.to_le_bytes(), &(body.len() as u32 + 12).to_le_bytes(), &body[..]].concat()
}

/// A PNG file of rows of `width` pixels.
pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).expect("whole rows");
    encode(image, ImageFormat::Png)
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
