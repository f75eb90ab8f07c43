//! Small models with meshes.

use super::*;

#[derive(Clone)]
pub struct Builder {
    pub json: Json,
    binary: Vec<u8>,
}

impl Builder {
    pub fn new() -> Self {
        Self { json: model(json!({})), binary: Vec::new() }
    }

    /// `body` holds `bone` and the square `skin`, whose upper corners follow that. The animation `right` takes the bone to
    /// x = 4 in two seconds, `up` to y = 2 in one, and `grow` triples it in one.
    pub fn rig() -> Self {
        let mut rig = Self::new();
        let square = rig.square(json!({}));
        let joints = rig.accessor(
            "VEC4",
            [[0.0; 4], [0.0; 4], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]].as_flattened(),
        );
        let weights = rig.accessor("VEC4", [[1.0, 0.0, 0.0, 0.0]; 4].as_flattened());
        rig.attributes(square)["JOINTS_0"] = joints.into();
        rig.attributes(square)["WEIGHTS_0"] = weights.into();
        rig.add("nodes", json!({"name": "body", "children": [1, 2]}));
        rig.add("nodes", json!({"name": "bone"}));
        rig.add("nodes", json!({"name": "skin", "mesh": square, "skin": 0}));
        rig.add("skins", json!({"joints": [0, 1]}));
        rig.animation("right", 1, "translation", 2.0, &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
        rig.animation("up", 1, "translation", 1.0, &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
        rig.animation("grow", 1, "scale", 1.0, &[1.0, 1.0, 1.0, 3.0, 3.0, 3.0]);
        rig
    }

    /// Returns its index.
    pub fn add(&mut self, list: &str, item: Json) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.add("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub fn accessor(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let lanes = kind.strip_prefix("VEC").map_or(1, |lanes| lanes.parse().unwrap());
        let view = self.view(&Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())));
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..lanes).map(|lane| numbers[lane..].iter().copied().step_by(lanes).reduce(pick)))
        };
        let (min, max, count) = (bound(f32::min), bound(f32::max), numbers.len() / lanes);
        self.add("accessors", json!({"bufferView": view, "componentType": 5126, "type": kind, "count": count, "min": min, "max": max}))
    }

    pub fn indices(&mut self, indices: &[u8]) -> usize {
        let view = self.view(indices);
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": 5121, "type": "SCALAR", "count": indices.len()}),
        )
    }

    /// A mesh from (−1, −1) to (1, 1) that faces +z. Its corners go anticlockwise from the lower left.
    pub fn square(&mut self, material: Json) -> usize {
        let positions =
            self.accessor("VEC3", &[-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0]);
        let uvs = self.accessor("VEC2", &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
        let (indices, material) = (self.indices(&[0, 1, 2, 0, 2, 3]), self.add("materials", material));
        let attributes = json!({"POSITION": positions, "TEXCOORD_0": uvs});
        self.add(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "indices": indices, "material": material}]}),
        )
    }

    pub fn attributes(&mut self, mesh: usize) -> &mut Json {
        &mut self.json["meshes"][mesh]["primitives"][0]["attributes"]
    }

    /// With one key at the start and one after `seconds`.
    pub fn animation(&mut self, name: &str, node: usize, path: &str, seconds: f32, values: &[f32]) {
        let input = self.accessor("SCALAR", &[0.0, seconds]);
        let output = self.accessor(if path == "weights" { "SCALAR" } else { "VEC3" }, values);
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.add(
            "animations",
            json!({"name": name, "samplers": [{"input": input, "output": output}], "channels": [channel]}),
        );
    }

    /// Red and green above blue and a clear pixel.
    pub fn four_colors() -> Vec<u8> {
        let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]].concat();
        tiny_skia::Pixmap::from_vec(pixels, tiny_skia::IntSize::from_wh(2, 2).unwrap())
            .unwrap()
            .encode_png()
            .unwrap()
    }

    /// With sharp pixels. Returns what a material calls it.
    pub fn texture(&mut self, image: Json) -> Json {
        let (source, sampler) = (self.add("images", image), self.add("samplers", json!({"magFilter": 9728})));
        json!({"index": self.add("textures", json!({"source": source, "sampler": sampler}))})
    }

    pub fn glb(&self) -> Vec<u8> {
        glb(&self.json, &self.binary)
    }
}
