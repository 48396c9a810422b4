//! A writer that is dropped, or whose destination fails, lets no part of a secret out.

use std::io::{self, Write};

use varlace_redact::Redactor;

/// Fails its nth write, and takes all the others.
struct Flaky<'a>(usize, &'a mut Vec<u8>);

impl Write for Flaky<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.wrapping_sub(1);
        if self.0 == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { self.1.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn neither_a_flush_nor_a_drop_writes_half_a_secret() {
    let mut log = Vec::new();
    let mut writer = Redactor::new(["tulip-4471"]).unwrap().writer(&mut log);
    writer.write_all(b"pw: tulip-44").unwrap();
    writer.flush().unwrap();
    drop(writer);
    assert_eq!(log, b"pw: ");
}

#[test]
fn nothing_follows_a_failed_write() {
    let mut log = Vec::new();
    let mut writer = Redactor::new(["tulip-4471"]).unwrap().writer(Flaky(2, &mut log));
    writer.write_all(b"pw: tul").unwrap();
    assert_eq!(writer.write(b"ip-4471 tulip").unwrap_err().kind(), io::ErrorKind::WouldBlock);
    assert!(writer.write(b"ip-4471 tulip").is_err() && writer.write(b"-4471").is_err());
    assert!(writer.finish().is_err());
    assert_eq!(log, b"pw: ");
}

#[test]
fn one_huge_write_takes_little_memory() {
    let redactor = Redactor::new(["aaaaaaaa", "b"]).unwrap();
    for line in [b"a".repeat(8 << 20), b"b ".repeat(4 << 20)] {
        let held =
            allocation_counter::measure(|| redactor.writer(io::sink()).write_all(&line).unwrap());
        assert!(held.bytes_max < 2 << 20, "{}", held.bytes_max);
    }
}
