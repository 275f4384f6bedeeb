//! The note for engineers, which holds what the customer's reply must leave out.

use super::{Case, Course, Response};
use crate::Zone;
use crate::words::{counted, list, number};

impl Course {
    /// What the reply counts, by cause: one customer's refusals of any kind, which can be more than the incident's.
    pub fn summary(&self, zone: &Zone) -> Option<String> {
        let causes: Vec<_> = self.causes.iter().map(|(cause, met)| format!("{} {cause}", number(met.count))).collect();
        let (all, during) = (counted(self.count(), "refusal"), zone.during(self.span));
        (!causes.is_empty()).then(|| format!("{all} of this subject {during} ({})", list(&causes)))
    }
}

impl Case<'_> {
    /// `facts` are further lines from history, such as the connection and who filled the window.
    pub fn note(&self, facts: &[(&str, String)]) -> String {
        let (exchange, verdict, words) = (self.call.exchange, self.verdict, self.explain());
        let mut lines = vec![words.sentence];
        lines.extend(words.otherwise);
        lines.extend([format!("{} {}", words.doing_sentence, words.waiting_sentence), String::new()]);
        lines.push(format!("Cause: {} ({})", verdict.cause, verdict.confidence));
        lines.extend(exchange.request_id().map(|id| format!("Request id: {id}")));
        lines.extend((!exchange.path.is_empty()).then(|| format!("Call: {} {}", exchange.method, exchange.path)));
        lines.extend(self.customer.map(|name| format!("Subject: {name}")));
        lines.extend(facts.iter().map(|(name, fact)| format!("{name}: {fact}")));
        lines.push("\nEvidence:".into());
        lines.extend(words.evidence.iter().map(|sign| format!("- {} ({})", sign.text, sign.basis)));
        lines.extend(Response::of(self.call).cautions.iter().map(|caution| format!("- {caution}")));
        lines.push(format!("\nRemedy: {}", words.remedy));
        lines.join("\n")
    }
}
