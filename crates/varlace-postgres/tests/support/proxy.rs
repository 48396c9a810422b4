//! Stands between a node and its server, to count bytes and to fail at a commit.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

/// What happens at the next `COMMIT`.
#[derive(Clone, Copy)]
pub(crate) enum Mishap {
    /// The connection breaks before the server has it.
    LoseCommit,
    /// The server commits, and the connection breaks before the node has heard of it.
    LoseAnswer,
    /// The server never has it, and the connection stays open.
    Hang,
}

#[derive(Default)]
pub(crate) struct Proxy {
    port: u16,
    sent: AtomicUsize,
    mishap: Mutex<Option<Mishap>>,
}

impl Proxy {
    pub(crate) async fn to(server: u16) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy =
            Arc::new(Self { port: listener.local_addr().unwrap().port(), ..Self::default() });
        let shared = proxy.clone();
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(shared.clone().relay(node, server));
            }
        });
        proxy
    }

    pub(crate) fn url(&self) -> String {
        super::url(self.port)
    }

    /// The bytes that nodes have sent so far.
    pub(crate) fn sent(&self) -> usize {
        self.sent.load(SeqCst)
    }

    pub(crate) fn prepare(&self, mishap: Mishap) {
        *self.mishap.lock().unwrap() = Some(mishap);
    }

    pub(crate) fn has_struck(&self) -> bool {
        self.mishap.lock().unwrap().is_none()
    }

    async fn relay(self: Arc<Self>, mut node: TcpStream, server: u16) -> std::io::Result<()> {
        let mut server = TcpStream::connect(("127.0.0.1", server)).await?;
        let (mut asked, mut answered) = (vec![0; 1 << 16], vec![0; 1 << 16]);
        loop {
            let length = tokio::select! {
                length = node.read(&mut asked) => length?,
                length = server.read(&mut answered) => match length? {
                    0 => return Ok(()),
                    length => {
                        node.write_all(&answered[..length]).await?;
                        continue;
                    }
                },
            };
            let bytes = &asked[..length];
            self.sent.fetch_add(length, SeqCst);
            let mishap = self.mishap.lock().unwrap().take_if(|_| bytes.ends_with(b"COMMIT\0"));
            match mishap {
                None if length == 0 => return Ok(()),
                None => server.write_all(bytes).await?,
                Some(Mishap::LoseCommit) => return Ok(()),
                Some(Mishap::LoseAnswer) => {
                    server.write_all(bytes).await?;
                    return server.read(&mut answered).await.map(drop);
                }
                Some(Mishap::Hang) => {}
            }
        }
    }
}
