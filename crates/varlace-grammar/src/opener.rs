//! Finds `${{`.

/// Where the first `${{` of `text` is. Text without one is text in every dialect.
#[inline(always)]
pub fn find_opener(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    // Most text is too short for a vector search to pay.
    let mut rest = bytes;
    for _ in 0..4 {
        let Some((word, after)) = rest.split_first_chunk() else {
            let at = bytes.len() - rest.len() + rest.iter().position(|&byte| byte == b'$')?;
            return if opens(bytes, at) { Some(at) } else { search(bytes) };
        };
        if let Some(at) = first_dollar(*word) {
            let at = bytes.len() - rest.len() + at;
            return if opens(bytes, at) { Some(at) } else { search(bytes) };
        }
        rest = after;
    }
    search(bytes)
}

/// Looks at eight bytes at once.
#[inline(always)]
fn first_dollar(word: [u8; 8]) -> Option<usize> {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    let others = u64::from_le_bytes(word) ^ each(b'$');
    // Only a zero byte borrows. That may flag later bytes too, but never an earlier one.
    let zeros = others.wrapping_sub(each(1)) & !others & each(0x80);
    (zeros != 0).then(|| zeros.trailing_zeros() as usize / 8)
}

#[inline(never)]
fn search(bytes: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'$', bytes).find(|&at| opens(bytes, at))
}

#[inline(always)]
pub(crate) fn opens(bytes: &[u8], at: usize) -> bool {
    matches!(bytes.get(at..), Some([b'$', b'{', b'{', ..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opener_is_found_at_any_place_and_after_any_decoy() {
        for decoy in ["", "$", "${", "%{{", "$%", "\u{a4}{{"] {
            for (before, between) in (0..40).flat_map(|a| (0..12).map(move |b| (a, b))) {
                for end in ["", "${", "${{", "${{ and more than a word ${{"] {
                    let text = ["x".repeat(before), decoy.into(), "#".repeat(between), end.into()]
                        .concat();
                    assert_eq!(find_opener(&text), text.find("${{"), "{text}");
                }
            }
        }
    }
}
