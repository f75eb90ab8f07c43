//! Files that are damaged, foreign or greedy.

use super::clips::{LINE, animated};
use super::*;

fn sound() -> (Json, Vec<u8>) {
    animated("play_clip()", "translation", "LINEAR", &LINE)
}

fn load_file(path: &Path) -> Result<(), Error> {
    Simulation::new(becs_std_behaviors::registry(), Options::default()).load(&import(path)?).map(drop)
}

#[track_caller]
fn assert_refused(name: &str, bytes: &[u8], expected: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(name, bytes);
    let error = load_file(&sandbox.path(name)).unwrap_err().to_string();
    assert!(error.contains(name) && error.contains(expected), "`{expected}` is not in: {error}");
}

#[test]
fn a_file_of_another_kind_or_version_says_so() {
    let whole = glb(&model(json!({})), &[]);
    let with = |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at + bytes.len()..]].concat();
    assert_refused("m.glb", b"", "this is not a GLB file");
    assert_refused("m.glb", b"\x89PNG\r\n\x1a\n", "this is not a GLB file");
    assert_refused("m.glb", &whole[..30], "cut short: its header promises 56 bytes, and it has 30");
    assert_refused("m.glb", &with(4, &[3]), "a GLB of version 3");
    assert_refused("m.glb", &with(12, &[0xFF; 4]), "the chunk at byte 12 runs past the end");
    assert_refused("m.glb", &with(16, b"BIN\0"), "its first chunk is not JSON");
    assert_refused("m.gltf", b"{\"entities\": []}", "1:1: this is not a glTF model");
    assert_refused("m.gltf", br#"{"asset": {"version": "1.0"}}"#, "needs glTF 1.0");
    assert_refused("m.gltf", br#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#, "needs glTF 2.1");
    assert_refused("m.gltf", &[b'['; 100_000], "m.gltf:1:");
}

#[test]
fn a_fault_in_the_model_is_named() {
    let cases = [
        ("/nodes", json!([{"children": [1]}, {"children": [0]}]), "is its own ancestor"),
        ("/nodes", json!([{}, {"children": [1]}]), "node 1 is its own ancestor"),
        ("/nodes", json!([{"children": [1, 1]}, {}]), "node 1 is already a child of node 0"),
        ("/nodes", json!([{"children": [4e9]}]), "there is no node 4000000000: the model has 1"),
        ("/nodes", json!([7]), "`nodes` must be a list of objects"),
        ("/nodes", json!([{"scale": [1, 1]}]), "`scale`: expected"),
        ("/nodes", json!([{"translation": [1e39, 0, 0]}]), "too large for a 32-bit number"),
        (
            "/nodes",
            json!([{"scale": [1e30, 1, 1], "children": [1]}, {"scale": [1e30, 1, 1]}]),
            "too far away or too large",
        ),
        ("/scenes/0/nodes", json!([0, 0]), "node 0 is listed twice"),
        (
            "/scenes/0/extras/becs",
            json!("(version: 9)"),
            "m.glb#scene:1:11: the scene's version, 9, is newer",
        ),
        (
            "/nodes/0/extras/becs",
            json!("(\n mapz: \"m\")"),
            "m.glb#it:2:2: unknown key `mapz`; did you mean `maps`?",
        ),
        ("/nodes/0/extras/becs", json!("n"), "unknown map `n`"),
        ("/nodes/0/extras/becs", json!({"count": 1e15}), "more than 16000000 entities"),
        ("/accessors/0/count", json!(1e15), "elements run past the end of their buffer view"),
        ("/accessors/0/count", json!(1), "the clip `go`: 1 times need 1 values, and there are 2"),
        ("/accessors/0/count", json!(4), "never go back"),
        (
            "/accessors/1",
            json!({"componentType": 5126, "type": "VEC3", "count": u64::MAX}),
            "far more keyframes",
        ),
        ("/accessors/1/type", json!("VEC2"), "type to be VEC3"),
        ("/accessors/1/byteOffset", json!(u64::MAX), "run past the end"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "this view runs past the end of its buffer"),
        ("/animations/0/channels/0/sampler", json!(1), "there is no sampler 1"),
        ("/animations/0/samplers/0/interpolation", json!("BOUNCY"), "unknown interpolation `BOUNCY`"),
    ];
    for (pointer, value, expected) in cases {
        let (mut json, binary) = sound();
        *json.pointer_mut(pointer).unwrap() = value;
        assert_refused("m.glb", &glb(&json, &binary), expected);
    }
    let (json, binary) = animated("play_clip()", "scale", "STEP", &[f32::NAN; 6]);
    assert_refused("m.glb", &glb(&json, &binary), "a number that is not finite");
}

#[test]
fn sharing_an_accessor_does_not_multiply_a_file() {
    let (mut json, binary) = animated("play_clip()", "translation", "LINEAR", &[0.0; 30_000]);
    json["animations"] = vec![json["animations"][0].clone(); 1000].into();
    assert_refused("m.glb", &glb(&json, &binary), "far more keyframes than the model has bytes for");
}

#[test]
fn a_long_chain_of_namesakes_needs_no_stack() {
    let mut nodes: Vec<_> = (1..3000).map(|next| json!({"name": "link", "children": [next]})).collect();
    nodes.push(json!({"name": "link"}));
    let deep = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(move || scene_of(&model(json!({"nodes": nodes})), &[]));
    assert_eq!(deep.unwrap().join().unwrap().unwrap().entities[2999].name, Some("link.2999".into()));
}

#[test]
fn no_cut_or_changed_byte_causes_a_panic() {
    let (sandbox, (json, binary)) = (Sandbox::new(), sound());
    let (whole, path, registry) =
        (glb(&json, &binary), sandbox.path("m.glb"), becs_std_behaviors::registry());
    let imports = |bytes: &[u8]| {
        sandbox.write("m.glb", bytes);
        Scene::open(&path, &registry, &Limits::default()).is_ok()
    };
    assert!(imports(&whole));
    for at in 0..whole.len() {
        assert!(!imports(&whole[..at]), "cut at {at}");
        for byte in [whole[at] ^ 1, b'9'] {
            imports(&[&whole[..at], &[byte], &whole[at + 1..]].concat());
        }
    }
}

#[test]
fn a_buffer_is_its_own_data_or_a_file_in_the_scenes_folder() {
    let (sandbox, (mut json, binary)) = (Sandbox::new(), sound());
    std::fs::create_dir(sandbox.path("in")).unwrap();
    sandbox.write("in/my keys.bin", &binary);
    sandbox.write("outside.bin", &binary);
    let mut open = |uri: &str, limits: &Limits| {
        json["buffers"][0]["uri"] = uri.into();
        sandbox.write("in/m.gltf", json.to_string());
        let scene = Scene::open(sandbox.path("in/m.gltf"), &becs_std_behaviors::registry(), limits);
        scene.map_or_else(|error| error.message().to_owned(), |_| "fine".to_owned())
    };
    let (strict, mut free, mut small) = (Limits::default(), Limits::default(), Limits::default());
    free.leave_scene_folder = true;
    small.file_bytes = 2000;

    assert_eq!(open("my%20keys.bin", &small), "fine");
    let mut no_nodes = Limits::default();
    no_nodes.model_nodes = 0;
    assert_eq!(open("my%20keys.bin", &no_nodes), "the model has more than 0 nodes (the limit `model_nodes`)");
    assert_eq!(
        open("data:application/gltf-buffer;base64,AACAPwAAQEAAAABAAAAAAAAAAAAAACBBAAAAAAAAAAA=", &strict),
        "fine"
    );
    assert_eq!(open("data:;base64,*", &strict), "this data URI is not valid base64");
    for uri in ["../outside.bin", "%2E%2E%2Foutside.bin", "..\\outside.bin"] {
        assert!(open(uri, &strict).ends_with("(the limit `leave_scene_folder`)"), "{uri}");
        assert_eq!(open(uri, &free), "fine");
    }
    // The test's own listener, which nothing may call.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    for scheme in ["http:", "file:", ""] {
        let uri = format!("{scheme}//{}/keys.bin", listener.local_addr().unwrap());
        assert!(open(&uri, &free).ends_with("nothing is downloaded"), "{uri}");
    }
    assert!(listener.accept().is_err());

    sandbox.write("in/my keys.bin", [0; 2000]);
    assert!(open("my%20keys.bin", &small).ends_with("(the limit `file_bytes`)"));
}

#[test]
fn a_damaged_model_leaves_the_output_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.glb", b"glTF\x02");
    sandbox.write("out.glb", "old");
    let error = sandbox.stderr(1, "convert turnstile out.glb --into cut.glb");
    assert_eq!(error, "error: cut.glb: the file is cut short within its header\n");
    assert_eq!(sandbox.read("out.glb"), "old");
}
