//! Reads one escape, in any of the notations that printers use.

const ESC: u8 = 0x1B;
pub(crate) const BACKSPACE: u8 = 0x08;
/// What a pager writes at the edge of the screen, to make the terminal go on in the next row.
pub(crate) const WRAP: &[u8] = &[b' ', BACKSPACE];
/// No escape is longer, which bounds what waits for the next chunk.
const LONGEST: usize = 40;

/// What an escape stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Byte(u8),
    Character(char),
    /// A colour, or a pager's wrap.
    Nothing,
    /// A backslash and a line break, which continue the line.
    Continuation,
}

enum Failure {
    /// The text ends where an escape could go on.
    CutOff,
    NoEscape,
}

type Parsed<T> = Result<T, Failure>;

/// The meaning and the length of what `text` starts with: an escape, or else one byte that is itself.
/// `None` if that depends on what follows `text`.
#[inline]
pub(super) fn first(text: &[u8]) -> Option<(Meaning, usize)> {
    let (&byte, rest) = text.split_first()?;
    let mut reader = Reader { text: rest, read: 0 };
    let parsed = match byte {
        b'\\' => reader.after_backslash(),
        b'%' => reader.byte(2, 16),
        b'&' => reader.entity(),
        ESC => reader.terminal_code(),
        b' ' if text.starts_with(WRAP) => return Some((Meaning::Nothing, WRAP.len())),
        _ => Err(Failure::NoEscape),
    };
    match parsed {
        Ok(meaning) => Some((meaning, 1 + reader.read)),
        Err(Failure::NoEscape) => Some((Meaning::Byte(byte), 1)),
        Err(Failure::CutOff) => None,
    }
}

struct Reader<'a> {
    text: &'a [u8],
    read: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> Parsed<u8> {
        while self.read + 1 < LONGEST {
            match self.text.get(self.read..).unwrap_or_default() {
                [b' ', BACKSPACE, ..] => self.read += WRAP.len(),
                [byte, ..] => return Ok(*byte),
                [] => return Err(Failure::CutOff),
            }
        }
        Err(Failure::NoEscape)
    }

    fn next(&mut self) -> Parsed<u8> {
        let byte = self.peek()?;
        self.read += 1;
        Ok(byte)
    }

    /// Reads `wanted` if it comes next.
    fn takes(&mut self, wanted: &[u8]) -> Parsed<bool> {
        let start = self.read;
        for &byte in wanted {
            if self.next()? != byte {
                self.read = start;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn digits(&mut self, count: usize, radix: u32) -> Parsed<u32> {
        let mut number = 0;
        for _ in 0..count {
            number = self.append_digit(number, radix)?;
        }
        Ok(number)
    }

    fn digits_until(&mut self, end: u8, radix: u32) -> Parsed<u32> {
        let mut number = self.digits(1, radix)?;
        while !self.takes(&[end])? {
            number = self.append_digit(number, radix)?;
        }
        Ok(number)
    }

    fn append_digit(&mut self, number: u32, radix: u32) -> Parsed<u32> {
        let digit = char::from(self.next()?).to_digit(radix).ok_or(Failure::NoEscape)?;
        Ok(number.saturating_mul(radix).saturating_add(digit))
    }

    fn byte(&mut self, count: usize, radix: u32) -> Parsed<Meaning> {
        let number = self.digits(count, radix)?;
        u8::try_from(number).map(Meaning::Byte).map_err(|_| Failure::NoEscape)
    }

    fn after_backslash(&mut self) -> Parsed<Meaning> {
        if self.peek()?.is_ascii_digit() {
            return self.byte(3, 8);
        }
        let byte = match self.next()? {
            b'x' if self.takes(b"{")? => return character(self.digits_until(b'}', 16)?),
            b'x' => return self.byte(2, 16),
            b'u' => return self.unicode(),
            b'U' => return character(self.digits(8, 16)?),
            b'\n' => return Ok(Meaning::Continuation),
            b'\r' if self.takes(b"\n")? => return Ok(Meaning::Continuation),
            b'a' => 0x07,
            b'b' => BACKSPACE,
            b'e' | b'E' => ESC,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 0x0B,
            _ => return Err(Failure::NoEscape),
        };
        Ok(Meaning::Byte(byte))
    }

    /// After `\u`: `00e9`, `{e9}`, or the first of a pair of surrogates.
    fn unicode(&mut self) -> Parsed<Meaning> {
        if self.takes(b"{")? {
            return character(self.digits_until(b'}', 16)?);
        }
        let first = self.digits(4, 16)?;
        if !(0xD800..0xDC00).contains(&first) || !self.takes(b"\\u")? {
            return character(first);
        }
        let second = self.digits(4, 16)?;
        character(0x10000 + ((first & 0x3FF) << 10 | second & 0x3FF))
    }

    /// After `&`: `amp;`, `#39;` or `#x27;`.
    fn entity(&mut self) -> Parsed<Meaning> {
        if self.takes(b"#")? {
            let radix = if self.takes(b"x")? { 16 } else { 10 };
            return character(self.digits_until(b';', radix)?);
        }
        let names =
            [("amp;", b'&'), ("lt;", b'<'), ("gt;", b'>'), ("quot;", b'"'), ("apos;", b'\'')];
        for (name, byte) in names {
            if self.takes(name.as_bytes())? {
                return Ok(Meaning::Byte(byte));
            }
        }
        Err(Failure::NoEscape)
    }

    /// After the escape byte. A colour is nothing, and a move of the cursor parts two words.
    fn terminal_code(&mut self) -> Parsed<Meaning> {
        if self.takes(b"(B")? {
            return Ok(Meaning::Nothing);
        }
        if !self.takes(b"[")? {
            return Err(Failure::NoEscape);
        }
        loop {
            match self.next()? {
                b'0'..=b'?' => {}
                b'm' | b'K' => return Ok(Meaning::Nothing),
                b'@'..=b'~' => return Ok(Meaning::Byte(ESC)),
                _ => return Err(Failure::NoEscape),
            }
        }
    }
}

fn character(number: u32) -> Parsed<Meaning> {
    char::from_u32(number).map(Meaning::Character).ok_or(Failure::NoEscape)
}
