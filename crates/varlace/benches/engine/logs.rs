//! Seeded secrets and logs.

use std::hint::black_box;
use std::io::{self, Write};

use serde_json::{Value, json};
use varlace::Environment;
use varlace::eval::{ALPHANUMERIC, Draws};
use varlace::redact::Redactor;

use crate::workload::environment;

pub(crate) fn secrets(count: usize, length: usize, alphabet: &str) -> Vec<String> {
    let mut draws = Draws::from_seed(2);
    (0..count).map(|_| draws.text(length, alphabet)).collect()
}

/// A mebibyte of access lines, JSON lines and stack traces. One line in 500 holds a secret.
pub(crate) fn log(secrets: &[String]) -> Vec<u8> {
    let (mut draws, mut log) = (Draws::from_seed(3), String::new());
    for line in 0.. {
        let (id, n) = (draws.text(32, "0123456789abcdef"), draws.number(1..=9999).unwrap());
        log += &format!("2026-03-14T09:{:02}:{:02}.{:03}Z ", line / 60 % 60, line % 60, n % 1000);
        log += &match line % 4 {
            _ if line % 500 == 0 => format!(
                "ERROR cannot reach postgresql://app:{}@db:5432/shop\n",
                secrets[line / 500 % secrets.len()]
            ),
            0 | 1 => format!(
                "INFO GET /api/orders/{n}?page=2 200 {}ms request_id={id} \"Mozilla/5.0 (X11; Linux x86_64)\"\n",
                n % 300
            ),
            2 => format!(
                "{{\"level\":\"info\",\"msg\":\"job finished\",\"queue\":\"emails\",\"job\":\"{}\",\"attempt\":1}}\n",
                draws.text(20, ALPHANUMERIC)
            ),
            _ => format!(
                "    at OrderService.checkout (/app/dist/services/orders.js:{}:{})\n",
                n % 700,
                n % 80
            ),
        };
        if log.len() >= 1 << 20 {
            break;
        }
    }
    log.into_bytes()
}

/// Masks `text`, `times` over, as one log that comes in the 8 KiB chunks of a pipe.
pub(crate) fn mask(redactor: &Redactor, text: &[u8], times: usize) {
    let mut writer = redactor.writer(Consumer);
    (0..times)
        .flat_map(|_| text.chunks(8 << 10))
        .for_each(|chunk| writer.write_all(chunk).unwrap());
    writer.finish().unwrap();
}

struct Consumer;

impl Write for Consumer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A service `web` with a mebibyte of secrets, and one with a tenth of that. They are full of
/// punctuation, which gives each the most forms.
pub(crate) fn full_releases() -> [(&'static str, [Environment; 2]); 2] {
    let holding = |(count, length): (usize, usize)| {
        let secrets =
            secrets(count, length, &(' '..='~').collect::<String>()).into_iter().enumerate();
        let variables = secrets
            .map(|(n, secret)| (format!("V{n}"), json!({ "value": secret, "secret": true })));
        environment(
            json!({ "web": { "kind": "group", "variables": variables.collect::<Value>() } }),
        )
    };
    [
        ("build_long", [(16, 65_536), (16, 6_554)].map(holding)),
        ("build_short", [(43_690, 24), (4_369, 24)].map(holding)),
    ]
}
