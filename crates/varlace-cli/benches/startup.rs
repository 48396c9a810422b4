//! What `resolve` adds to starting the program, on a project of 10 services in a git repository.
#![allow(clippy::unwrap_used, clippy::panic)]

#[path = "../tests/program/sandbox.rs"]
mod sandbox;

use std::time::Instant;

use self::sandbox::Sandbox;

fn main() {
    let mut config = String::from(
        "project = 'p'\nservices.db.kind = 'postgres'\nservices.cache.kind = 'redis'\n",
    );
    for app in 0..8 {
        config += &format!(
            "[services.app-{app}.env]\nDB = '${{{{ db.DATABASE_URL }}}}'\nCACHE = '${{{{ cache.REDIS_URL }}}}'\nKEY = '${{{{ secret() }}}}'\n"
        );
        config.extend((0..22).map(|n| format!("SETTING_{n} = 'the value of setting {n}'\n")));
    }
    let project = Sandbox::with(&config);
    project.ok("apply");
    project.git("init");
    project.commit();

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..101 {
        for (times, words) in times.iter_mut().zip(["resolve app-0", "--version"]) {
            let start = Instant::now();
            project.ok(words);
            times.push(start.elapsed().as_nanos());
        }
    }
    let [resolve, version] = times.map(|mut times| *times.select_nth_unstable(50).1);
    println!("startup: {resolve} / {version} ns");
}
