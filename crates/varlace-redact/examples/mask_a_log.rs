//! Masks two logs with one redactor: through `io::Write` on a thread, and chunk by chunk.

use std::io::{self, Write};

use varlace_redact::Redactor;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let redactor = Redactor::new(["p@ss/word-1", "sk_live_4471"])?;

    let mut log = redactor.writer(io::stdout());
    let thread = std::thread::spawn(move || {
        writeln!(log, "GET /login?password=p%40ss%2Fword-1")?;
        log.finish()
    });
    thread.join().map_err(|_| "the thread panicked")??;

    let (mut stream, mut masked) = (redactor.stream(), Vec::new());
    stream.push(b"key: sk_li", &mut masked);
    assert_eq!(masked, b"key: ");
    stream.push(b"ve_4471.", &mut masked);
    stream.finish(&mut masked);
    assert_eq!(masked, b"key: ***.");
    Ok(())
}
