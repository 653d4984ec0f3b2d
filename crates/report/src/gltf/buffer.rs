//! The binary part of a glTF file, with the views and accessors that describe it.

use serde_json::{Value, json};

/// What the data is to a graphics card.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Vertices = 34962,
    Indices = 34963,
}

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Gives the number of the accessor, here and below.
    pub(super) fn floats<const N: usize>(&mut self, values: &[[f64; N]], target: Option<Target>) -> usize {
        let rounded = |i: usize| values.iter().map(move |value| value[i] as f32);
        let [min, max] = [f32::min, f32::max].map(|most| Vec::from_iter((0..N).map(|i| rounded(i).reduce(most))));
        let kind = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let accessor = json!({"componentType": FLOAT, "count": values.len(), "type": kind, "min": min, "max": max});
        self.add(values.as_flattened().iter().map(|&value| (value as f32).to_le_bytes()), target, accessor)
    }

    pub(super) fn indices(&mut self, indices: &[usize]) -> usize {
        let accessor = json!({"componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR"});
        self.add(indices.iter().map(|&index| (index as u32).to_le_bytes()), Some(Target::Indices), accessor)
    }

    fn add(&mut self, words: impl Iterator<Item = [u8; 4]>, target: Option<Target>, mut accessor: Value) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend(words.flatten());
        let mut view = json!({"buffer": 0, "byteOffset": offset, "byteLength": self.bytes.len() - offset});
        if let Some(target) = target {
            view["target"] = json!(target as u32);
        }
        accessor["bufferView"] = json!(self.views.len());
        self.views.push(view);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// The bytes of a GLB file, of which `document` has all the rest.
    pub(super) fn glb(self, mut document: Value) -> Vec<u8> {
        if !self.bytes.is_empty() {
            document["buffers"] = json!([{"byteLength": self.bytes.len()}]);
            (document["bufferViews"], document["accessors"]) = (self.views.into(), self.accessors.into());
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let chunks = [(b"JSON", &text), (b"BIN\0", &self.bytes)].into_iter().filter(|chunk| !chunk.1.is_empty());
        let body = Vec::from_iter(chunks.flat_map(|(kind, bytes)| [&word(bytes.len())[..], kind, bytes].concat()));
        [b"glTF", &word(2)[..], &word(12 + body.len()), &body].concat()
    }
}
