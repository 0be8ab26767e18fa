//! A non-blocking MPI send that owns its bytes. The `mpi` crate's own only borrows them, for a scope.

use std::sync::Arc;

use mpi::request::{Request, StaticScope};
use mpi::traits::Destination;

/// Poll it until it has ended: dropping it earlier panics.
pub struct UnfinishedSend {
    request: Request<'static, [u8]>,
    bytes: Arc<[u8]>,
}

impl UnfinishedSend {
    pub fn start(to: &impl Destination, bytes: &[u8]) -> Self {
        let bytes = Arc::<[u8]>::from(bytes);
        // SAFETY: the bytes never move or change, and are freed only in `poll`, once the request has ended. Dropping
        // an unfinished request panics, which a release build turns into an abort.
        let borrowed = unsafe { &*Arc::as_ptr(&bytes) };
        Self { request: to.immediate_send(StaticScope, borrowed), bytes }
    }

    /// `None` once it has ended.
    pub fn poll(self) -> Option<Self> {
        let Self { request, bytes } = self;
        request.test().err().map(|request| Self { request, bytes })
    }
}
