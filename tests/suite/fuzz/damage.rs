//! Ways to damage a glTF file that get past its outer layers. The importer's fuzz target uses them too.

use fastrand::Rng;
use serde_json::{Value, json};

use super::glb;

const ODD_VALUES: &str = r#"[
    null, true, "", "VEC2", "VEC3", "VEC4", "MAT4", "SCALAR", "STEP", "CUBICSPLINE", "\u001b\n", [], {}, [0],
    -1, 0.5, 1e-40, 1e-20, 1e20, 3e38, -3e38, 1e300, 255, 5120, 5123, 5125, 5126,
    65536, 1000000, 100000000, 4294967295, 18446744073709551615
]"#;

/// Appends a JSON pointer to every value under `json`.
fn pointers(json: &Value, here: &str, all: &mut Vec<String>) {
    let mut visit = |place: String, json| {
        pointers(json, &place, all);
        all.push(place);
    };
    match json {
        Value::Array(list) => list.iter().enumerate().for_each(|(i, json)| visit(format!("{here}/{i}"), json)),
        Value::Object(map) => map.iter().for_each(|(key, json)| visit(format!("{here}/{key}"), json)),
        _ => {}
    }
}

/// Replaces, copies or removes up to three values.
pub fn json(json: &mut Value, rng: &mut Rng) {
    let (mut places, odd): (_, Vec<Value>) = (Vec::new(), serde_json::from_str(ODD_VALUES).unwrap());
    pointers(json, "", &mut places);
    for _ in 0..rng.usize(1..4) {
        let Some((place, source)) = rng.choice(&places).zip(rng.choice(&places)) else { return };
        let other = json.pointer(source).cloned().unwrap_or_default();
        let (parent, key) = place.rsplit_once('/').unwrap();
        let sibling = json.pointer(&format!("{parent}/{}", rng.u8(0..13))).cloned();
        match (rng.u8(0..10), json.pointer_mut(place), sibling) {
            (0..3, Some(value), _) => *value = json!(rng.u8(0..13)),
            (3..6, Some(value), _) => *value = rng.choice(&odd).unwrap().clone(),
            (6, Some(value), _) => *value = other,
            // Gives one node, say, the features of two.
            (7..9, Some(Value::Object(map)), Some(Value::Object(sibling))) => map.extend(sibling),
            _ => _ = json.pointer_mut(parent).and_then(Value::as_object_mut).map(|map| map.remove(key)),
        }
    }
}

/// Changes a few bytes in place.
pub fn bytes(bytes: &mut [u8], rng: &mut Rng) {
    let Some(last) = bytes.len().checked_sub(4) else { return };
    for _ in 0..rng.usize(1..6) {
        let at = rng.usize(..=last);
        match rng.u8(0..4) {
            0 => bytes[at] ^= 1 << rng.u8(0..8),
            1 => bytes[at] = rng.u8(..),
            2 => bytes[at..at + 4]
                .copy_from_slice(&rng.choice([0, u32::MAX, 0x7f7f_ffff, 0x07ff_ffff, 0x7fff]).unwrap().to_le_bytes()),
            _ => bytes.copy_within(at..at + 4, rng.usize(..=last)),
        }
    }
}

/// Damages the JSON or the binary chunk of a GLB, and keeps its frame whole. `None` if it has no such chunks.
pub fn inside_glb(file: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (length, rest) = file.get(12..)?.split_first_chunk()?;
    let (text, rest) = rest.get(4..)?.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let (mut text, mut binary) = (text.to_vec(), rest.get(8..)?.to_vec());
    if rng.bool() {
        let mut value = serde_json::from_slice(&text).ok()?;
        json(&mut value, rng);
        text = value.to_string().into();
    } else {
        bytes(&mut binary, rng);
    }
    Some(glb(&[(b"JSON", &text), (b"BIN\0", &binary)]))
}
