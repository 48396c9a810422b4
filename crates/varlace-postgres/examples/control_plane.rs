//! A small control plane, with access, an outside value and a reviewed change.

use varlace::seal::Key;
use varlace::{Change, Engine, Environment, Grants, OutsideAddress, Supplied};
use varlace_postgres::deadpool_postgres::{Manager, Pool, tokio_postgres::NoTls};
use varlace_postgres::{Author, Store, migrate};

type Failure = Box<dyn std::error::Error>;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let url = std::env::args().nth(1).ok_or("give the URL of a PostgreSQL database")?;
    let pool = Pool::builder(Manager::new(url.parse()?, NoTls)).build()?;
    migrate(&pool).await?;

    // A real host gets its key from its key management, and never loses it.
    let key = Key::generate()?;
    let id = format!("shop-{}", key.id());
    let store = Store::open(pool, Engine::default(), key).await?;

    set_up(&store, &id).await?;
    let_a_contractor_in(&store, &id).await?;
    review_a_change(&store, &id).await?;
    release(&store, &id, "web").await?;
    look_back(&store, &id).await?;
    store.delete(&id).await?;
    Ok(())
}

async fn set_up(store: &Store, id: &str) -> Result<(), Failure> {
    let platform = Author::unrestricted("platform");
    store.create(id, &Environment::new("shop", "production"), platform.request("create")).await?;
    let changes = [
        Change::add_database("db", "postgres"),
        Change::add_service("web"),
        Change::add_service("billing"),
        Change::set_from("billing", "KEY", "vault:secret/shop/payments#key"),
    ];
    let committed = store.commit(id, &changes, platform.request("services")).await?;
    println!("deploy {:?}", committed.plan.redeploy);
    Ok(())
}

async fn let_a_contractor_in(store: &Store, id: &str) -> Result<(), Failure> {
    let grants = Grants::default().write(["web.*"])?.read(["web.*", "db.DATABASE_URL"])?;
    let contractor = Author::new("contractor", &grants);

    let theft = [Change::set("web", "MINE", "${{ billing.KEY }}")];
    if let Err(error) = store.commit(id, &theft, contractor.request("form-1")).await {
        println!("refused: {error}");
    }

    let url = [Change::set("web", "DATABASE_URL", "${{ db.DATABASE_URL }}")];
    let committed = store.commit(id, &url, contractor.request("form-2")).await?;
    println!("the contractor is told: redeploy {:?}", committed.for_author.redeploy);

    // Their browser got no answer, and sends the form again.
    let again = store.commit(id, &url, contractor.request("form-2")).await?;
    println!("still revision {}", again.revision);
    Ok(())
}

async fn review_a_change(store: &Store, id: &str) -> Result<(), Failure> {
    let grants = Grants::default().write(["web.*"])?.read(["web.*", "billing.KEY"])?;
    let developer = Author::new("developer", &grants);
    let auth = [Change::set("web", "PAYMENTS_AUTH", "Bearer ${{ billing.KEY }}")];
    store.stage(id, &auth, developer.request("form-3")).await?;

    for review in store.reviews(id).await? {
        println!(
            "review {}: {} would redeploy {:?}",
            review.number, review.author, review.plan.redeploy
        );
        store.commit_review(id, review.number, developer, "lead").await?;
    }
    Ok(())
}

async fn release(store: &Store, id: &str, service: &str) -> Result<(), Failure> {
    let state = store.read(id).await?;
    let mut supplied = Supplied::new();
    for address in store.engine().needs(state.environment(), service)? {
        supplied.insert(address, fetch(address).await);
    }
    let release = store.engine().resolve_with(state.environment(), service, None, &supplied)?;
    for (key, value) in release.iter().filter(|(key, _)| !key.starts_with("VARLACE_")) {
        // The container gets `value.expose()`, and nothing else does.
        println!("{key}={}", value.masked());
    }
    Ok(())
}

/// A real host asks its vault here.
async fn fetch(address: &OutsideAddress) -> String {
    format!("the secret at {}", address.path())
}

async fn look_back(store: &Store, id: &str) -> Result<(), Failure> {
    let undone = store.rollback(id, 3, Author::unrestricted("on-call").request("undo")).await?;
    println!("rolled back: redeploy {:?}", undone.plan.redeploy);
    for entry in store.audit(id, ..).await? {
        println!("{} by {}: {:?}", entry.revision, entry.author, entry.origin);
    }
    Ok(())
}
