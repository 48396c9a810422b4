//! A control plane on PostgreSQL. `store.rs` is the part to copy.
//!
//! Run it with a database's URL as its argument. It shows two change sets that are each fine, and
//! together would leave a reference dangling: only the first lands.

mod store;

use varlace::seal::Key;
use varlace::{Change, Engine, Environment};

use self::store::{Error, Store};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args()
        .nth(1)
        .ok_or("give a URL, such as postgresql://postgres@localhost/postgres")?;
    // A real host gets its keys from its key management, and never loses them.
    let key = Key::generate()?;
    let id = format!("demo-{}", key.id());
    let store = Store::connect(&url, Engine::default(), vec![key]).await?;

    store.create(&id, &Environment::new("shop", "production")).await?;
    store
        .commit(
            store.read(&id).await?,
            &[Change::add_database("db", "postgres"), Change::add_service("web")],
        )
        .await?;

    let (first, second) = (store.read(&id).await?, store.read(&id).await?);
    let plan = store
        .commit(first, &[Change::set("web", "DATABASE_URL", "${{ db.DATABASE_URL }}")])
        .await?;
    println!("landed; redeploy {:?}", plan.redeploy());
    match store.commit(second, &[Change::remove_service("db")]).await {
        Err(Error::Refused(problems)) => println!("refused: {problems}"),
        other => println!("landed too: {:?}", other?.redeploy()),
    }

    let newest = store.read(&id).await?;
    for (key, value) in store.engine.resolve(&newest.environment, "web")?.iter() {
        println!("{key}={}", value.masked());
    }
    Ok(())
}
