//! Feeds a span of a connection's stored exchanges and jobs to the fold.

use limits::fold::{Fold, Folded, Plan};
use limits::{Exchange, HolderId, LimitChange, Series, Span, Wait};

use crate::Result;
use crate::courtesy::give_way;
use crate::settings::Connection;
use crate::store::History;

pub struct Replay<'a> {
    connection: &'a Connection,
    history: History<'a>,
    span: Span,
    changes: Vec<LimitChange>,
}

impl<'a> Replay<'a> {
    pub fn new(connection: &'a Connection, history: History<'a>, span: Span) -> Result<Self> {
        Ok(Self { connection, history, span, changes: history.limits_before(span.from)? })
    }

    /// The number of exchanges that a run would read, which is what it costs.
    pub fn size(&self) -> Result<u64> {
        self.history.exchange_count(self.reach())
    }

    /// Tallies every holder, or only those that are followed.
    pub fn run(&self, step: Wait, follow: &[(Series, HolderId)]) -> Result<Folded> {
        Ok(self.run_with(step, follow, Fold::push)?.finish())
    }

    /// Lets the caller push each exchange, and so look at the fold between them or add calls of its own.
    pub fn run_with<'f>(
        &'f self,
        step: Wait,
        follow: &'f [(Series, HolderId)],
        mut push: impl FnMut(&mut Fold<'f>, &Exchange),
    ) -> Result<Fold<'f>> {
        let Self { connection, history, span, ref changes } = *self;
        let (profile, overrides) = (&connection.profile, &connection.settings.limits);
        let mut fold = Fold::new(Plan { profile, overrides, changes, span, step, follow });
        history.each_job(self.reach(), |job| fold.add_job(&job))?;
        history.each_exchange(self.reach(), |exchange| {
            give_way();
            push(&mut fold, &exchange);
            Ok(())
        })?;
        Ok(fold)
    }

    fn reach(&self) -> Span {
        Span::new(self.span.from - Plan::lookback(&self.connection.profile), self.span.to)
    }
}
