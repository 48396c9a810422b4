//! Any line gets one answer, which is JSON with `warnings`.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut output = Vec::new();
    varlace_rpc::Server::with_presets().serve(input, &mut output).unwrap();
    let answers = output.split_inclusive(|&byte| byte == b'\n');
    let answers = answers.map(|line| serde_json::from_slice::<serde_json::Value>(line).unwrap());
    assert_eq!(
        answers.filter(|answer| answer["warnings"].is_array()).count(),
        input.split_inclusive(|&byte| byte == b'\n').count()
    );
});
