// Generated from the Rust api by the test `typescript_matches_the_api`. Do not edit.

export interface Calls {
  AnswerAlert: { with: AnswerAlert; reply: null };
  ConfirmNotifications: { with: ConfirmNotifications; reply: null };
  GetAlertRules: { with: GetAlertRules; reply: RuleBook };
  GetDesktopNews: { with: GetDesktopNews; reply: DesktopNews };
  ListAlerts: { with: ListAlerts; reply: Array<AlertRow> };
  ListPastAlerts: { with: ListPastAlerts; reply: Page<AlertView> };
  ListWebhooks: { with: ListWebhooks; reply: Array<WebhookView> };
  RemoveWebhook: { with: RemoveWebhook; reply: null };
  SaveAlertRules: { with: SaveAlertRules; reply: null };
  SaveWebhook: { with: SaveWebhook; reply: null };
  TestWebhook: { with: TestWebhook; reply: null };
  EnterCount: { with: EnterCount; reply: null };
  ListConnections: { with: ListConnections; reply: ConnectionList };
  PauseConnection: { with: PauseConnection; reply: null };
  RemoveConnection: { with: RemoveConnection; reply: null };
  StartTap: { with: StartTap; reply: null };
  ExportExchanges: { with: ExportExchanges; reply: ExportPart };
  RenderRows: { with: RenderRows; reply: RenderedRows };
  DraftRequest: { with: DraftRequest; reply: Draft };
  ListFindingExamples: { with: ListFindingExamples; reply: Array<FindingExample> };
  ListFindings: { with: ListFindings; reply: Array<Finding> };
  FindJobs: { with: FindJobs; reply: Page<JobRow> };
  GetJob: { with: GetJob; reply: JobHistory };
  GetJobFlow: { with: GetJobFlow; reply: Drawing };
  GetJobSummary: { with: GetJobSummary; reply: JobSummary };
  ListJobKinds: { with: ListJobKinds; reply: Array<JobKindView> };
  ListJobs: { with: ListJobs; reply: Page<JobRow> };
  TrackJobs: { with: TrackJobs; reply: Tracked };
  FindKey: { with: FindKey; reply: FoundKeys };
  GetAgents: { with: GetAgents; reply: Agents };
  GetKey: { with: GetKey; reply: KeyDetail };
  GetKeys: { with: GetKeys; reply: Keys };
  ListAudit: { with: ListAudit; reply: Page<AuditEntry> };
  RecordRevocation: { with: RecordRevocation; reply: AuditEntry };
  RefreshKeys: { with: RefreshKeys; reply: null };
  ReplaceOwnKey: { with: ReplaceOwnKey; reply: null };
  RevokeKey: { with: RevokeKey; reply: AuditEntry };
  GetOverview: { with: GetOverview; reply: Overview };
  CheckProfile: { with: CheckProfile; reply: ProfileCheck };
  CopyProfile: { with: CopyProfile; reply: string };
  GetLogFormat: { with: GetLogFormat; reply: string };
  GetProfileText: { with: GetProfileText; reply: string };
  ListProfiles: { with: ListProfiles; reply: Array<ProfileView> };
  RemoveProfile: { with: RemoveProfile; reply: null };
  SaveProfile: { with: SaveProfile; reply: string };
  CheckRequest: { with: CheckRequest; reply: Checked };
  CountCauses: { with: CountCauses; reply: Array<CauseCount> };
  ExplainCall: { with: ExplainCall; reply: Explained };
  ExplainPasted: { with: ExplainPasted; reply: Explained };
  ExplainRequestId: { with: ExplainRequestId; reply: Array<Explained> };
  GetRefusalChart: { with: GetRefusalChart; reply: Drawing };
  GetTroubles: { with: GetTroubles; reply: Array<Troubles> };
  ListCheckable: { with: ListCheckable; reply: Array<Checkable> };
  ListIncidents: { with: ListIncidents; reply: Page<IncidentRow> };
  ListRefusals: { with: ListRefusals; reply: Page<CallRow> };
  Search: { with: Search; reply: Array<SearchHit> };
  TestConnection: { with: TestConnection; reply: ConnectionTest };
  SaveConnection: { with: SaveConnection; reply: ConnectionView };
  GetShell: { with: GetShell; reply: Shell };
  GetStatus: { with: GetStatus; reply: Status };
  Settle: { with: Settle; reply: null };
  Forget: { with: Forget; reply: null };
  GetStorage: { with: GetStorage; reply: Storage };
  SetRetention: { with: SetRetention; reply: Storage };
  AddToken: { with: AddToken; reply: NewToken };
  ListTokens: { with: ListTokens; reply: Array<TokenView> };
  RevokeToken: { with: RevokeToken; reply: null };
  GetChart: { with: GetChart; reply: Drawing };
  GetHolder: { with: GetHolder; reply: HolderPage };
  ListGauges: { with: ListGauges; reply: Array<GaugeView> };
  ListHolders: { with: ListHolders; reply: HolderTable };
  ListPeaks: { with: ListPeaks; reply: Page<Peak> };
  AskWhatIf: { with: AskWhatIf; reply: WhatIfAnswer };
}

/**
 * It holds while the count is no higher, until the meter refuses a call.
 */
export type Accepted = { count: number, since: Moment, };

export type AddToken = { name: string, role: Role, };

export type AgentQueue = { agent: string, running: number, queued: number, 
/**
 * When its oldest open job began.
 */
since: Moment, };

export type AgentRow = { id: string, name: string | null, created: Moment | null, last_used: Moment | null, 
/**
 * Where it has been seen in traffic.
 */
holder: HolderId | null, 
/**
 * In all history.
 */
calls: number, sentence: string, };

export type Agents = { count: ReadingView | null, growth: string | null, forecast: string | null, listed_at: Moment | null, 
/**
 * Whether traffic has ever been watched. Without it no agent can be called idle.
 */
has_traffic: boolean, 
/**
 * Those that are over a week old and have had no call here for a week, the idlest first.
 */
idle: Array<AgentRow>, };

export type AlertAnswer = "acknowledge" | { "snooze": Wait } | "accept" | "reopen";

export type AlertMode = "notify" | "show" | "off";

export type AlertRow = { 
/**
 * The count that would be accepted as normal, where that is possible.
 */
acceptable: number | null, id: number, connection: string | null, meter: string | null, 
/**
 * A resolved alert has the worst that it reached.
 */
severity: Severity, state: AlertState, rule: AlertRule, kind: WarningKind, sentence: string, next_step: string, gauge: Gauge | null, holder: HolderId | null, stock: Stock | null, opened_at: Moment, notified_at: Moment | null, snoozed_until: Moment | null, resolved_at: Moment | null, 
/**
 * Since when its condition has been gone, and since when there has been no data to tell by.
 */
clear_since: Moment | null, unsure_since: Moment | null, is_accepted: boolean, quieted_by: string | null, };

export type AlertRule = "level" | "forecast" | "burst" | "failing_jobs" | "stuck_jobs" | "limit_changed" | "silence" | "credential" | "source";

export type AlertRules = { 
/**
 * Refusals of one cause, within `burst_within`, that make a warning and that are critical.
 */
burst_warning: number, burst_critical: number | null, burst_within: Wait, 
/**
 * The share of lately finished jobs that may fail, and the number of stuck ones that makes a warning.
 */
failed_share: number, stuck_jobs: number, 
/**
 * How long steady traffic may pause.
 */
silent_after: Wait, 
/**
 * A rule that is not named here notifies.
 */
modes: { [key in AlertRule]?: AlertMode }, 
/**
 * Replaces how long before a meter is expected to be full a person must know.
 */
lead_times: { [key in string]: Wait }, 
/**
 * Counts that are normal for this team, by meter.
 */
accepted: { [key in string]: Accepted }, };

export type AlertState = "open" | "acknowledged" | "snoozed" | "resolved";

export type AlertView = { id: number, connection: string | null, meter: string | null, 
/**
 * A resolved alert has the worst that it reached.
 */
severity: Severity, state: AlertState, rule: AlertRule, kind: WarningKind, sentence: string, next_step: string, gauge: Gauge | null, holder: HolderId | null, stock: Stock | null, opened_at: Moment, notified_at: Moment | null, snoozed_until: Moment | null, resolved_at: Moment | null, 
/**
 * Since when its condition has been gone, and since when there has been no data to tell by.
 */
clear_since: Moment | null, unsure_since: Moment | null, is_accepted: boolean, quieted_by: string | null, };

export type AnswerAlert = { id: number, answer: AlertAnswer, };

export type ApiError = { code: ErrorCode, message: string, };

export type AskWhatIf = { connection: string, range: Range, 
/**
 * The limits to try. All others stay as they are.
 */
limits: Array<Override>, 
/**
 * A multiple of the real traffic.
 */
load: number, };

export type Assumption = { name: string, text: string, 
/**
 * None where no poll can show it.
 */
held: boolean | null, };

export type AuditEntry = { id: number, at: Moment, who: string, connection: string, key_id: string, key_name: string | null, hint: string | null, reason: string | null, 
/**
 * What the person was told would break.
 */
impact: Array<string>, 
/**
 * It was done at the vendor, and only recorded here.
 */
is_recorded: boolean, outcome: KeyOutcome, 
/**
 * What has happened, in order. Events are only ever added.
 */
events: Array<AuditEvent>, };

export type AuditEvent = { at: Moment, sentence: string, };

export type Basis = "reported" | "counted" | "entered";

export type Breach = { 
/**
 * Such as `questions.tone.criteria` or `options[3].id`. It may hold names from the body.
 */
field: string, rule: RuleKind, 
/**
 * The bound that was passed, or what is allowed.
 */
limit: number | string, 
/**
 * A size, or a value from the request.
 */
actual: number | string, status: number, code: string | null, sentence: string, 
/**
 * The same breach, with its cause and remedy, and with nothing from the request but a size.
 */
stored: StoredBreach, };

export type Busiest = { connection: string, series: Series, drawing: Drawing, };

/**
 * One call in a list.
 */
export type CallRow = { request_id: string | null, at: Moment, status: number, operation: string, subject: string | null, 
/**
 * None where the call was no refusal.
 */
cause: Cause | null, confidence: Confidence | null, 
/**
 * The cause, as a heading.
 */
title: string | null, 
/**
 * What a table calls its subject, or failing that its key.
 */
caller: string | null, 
/**
 * None for a pasted response.
 */
connection: string | null, 
/**
 * What `ExplainCall` takes.
 */
id: string | null, };

/**
 * How the viewer wants a chart drawn.
 */
export type Canvas = { width: number, height: number, dark: boolean, 
/**
 * Minutes that the viewer's clock is ahead of UTC. Without it, this machine's zone is used.
 */
utc_offset: number | null, 
/**
 * Draws an SVG file that stands alone, with its title, range, legend and background. Otherwise it is the plot
 * alone on a clear ground, and a screen adds the rest.
 */
is_file: boolean, };

/**
 * Stored by position: add new causes at the end.
 */
export type Cause = "subject_window" | "org_window" | "key_window" | "account_window" | "rate_window" | "subject_concurrency" | "org_concurrency" | "ingestion_slot" | "org_files" | "pending_backlog" | "agent_quota" | "key_quota" | "duplicate_document" | "secondary_limit" | "billing" | "vendor_capacity" | "upstream_timeout" | "body_too_large" | "input_too_long" | "field_limit" | "unsupported_media" | "malformed_body" | "unknown";

export type CauseCount = { cause: Cause, title: string, count: number, 
/**
 * As a share of the most frequent cause's count.
 */
share: number, };

export type CheckProfile = { text: string, };

export type CheckReport = { 
/**
 * Breaches of the headers come first, then one of the body's size, then the rest.
 */
breaches: Array<Breach>, 
/**
 * Breaches beyond the first 20 of each rule, which are only counted.
 */
more_breaches: number, 
/**
 * What may or may not be refused, such as a size between the two readings of "10 MB".
 */
cautions: Array<Breach>, unchecked: Array<Unchecked>, 
/**
 * The fields whose names the profile assumes. If the vendor names them otherwise, a clean result means little.
 */
assumed_fields: Array<string>, };

export type CheckRequest = { profile: ProfileChoice, operation: string, headers: Array<[string, string]>, 
/**
 * What follows the `?` of the URL.
 */
query: string, 
/**
 * The body as it would be sent.
 */
body_base64: string, 
/**
 * Limits that the profile cannot know, such as `soft_cap`.
 */
limits: { [key in string]: number }, };

export type Checkable = { id: string, name: string, 
/**
 * Each operation with rules, and the names of the limits that a check of it can be given.
 */
operations: Array<[string, Array<string>]>, };

export type Checked = { report: CheckReport, 
/**
 * The connection whose polled list of models gave limits.
 */
models_from: string | null, };

/**
 * From the least sure to the most.
 */
export type Confidence = "ambiguous" | "likely" | "certain";

/**
 * Says that the notifications up to a number have been shown.
 */
export type ConfirmNotifications = { desktop: string, up_to: number, };

export type ConnectionList = { connections: Array<ConnectionView>, tap: TapState, data_dir: string, };

export type ConnectionTest = { connection: string, 
/**
 * No call failed.
 */
passed: boolean, 
/**
 * The result in a sentence or two.
 */
summary: string, calls: Array<PollOutcome>, 
/**
 * Meters by name: those that have a figure now, those that need traffic, and counts that could not be listed.
 */
watched: Array<string>, need_traffic: Array<string>, unlisted: Array<string>, assumptions: Array<Assumption>, };

export type ConnectionView = { name: string, profile: string, base_url: string, tap_url: string, vendor: string, 
/**
 * Why it is not running.
 */
problem: string | null, paused: boolean, key: Credential | null, admin_key: Credential | null, poll_every: Wait, poll_rate: number, poll_path: string | null, probe: boolean, hosts: Array<string>, subject_header: string | null, limits: Array<Override>, 
/**
 * When its traffic was last watched, and whether that is now.
 */
traffic_until: Moment | null, sees_traffic: boolean, in_flight: number, unrecorded: Unrecorded, polls: PollSummary, };

/**
 * A profile's text under another id, to start one's own from.
 */
export type CopyProfile = { id: string, };

/**
 * The most frequent cause comes first.
 */
export type CountCauses = { connection: string | null, range: Range, };

/**
 * Where a secret is kept.
 */
export type Credential = { "env": string } | { "keychain": string };

export type Crowd = { title: string, 
/**
 * The few who held most, and the refused call's own holder.
 */
members: Array<CrowdMember>, 
/**
 * In words, with their places: the others that we saw, and calls whose subject or key the source does not show.
 */
rest: Array<[string, number]>, 
/**
 * Places that the vendor counted and we did not. They end the rest.
 */
unseen: number, 
/**
 * Some of the work may have ended before we saw it end.
 */
at_most: boolean, 
/**
 * What the refused call's own subject held in the limit that refused it.
 */
own_places: number | null, };

export type CrowdMember = { holder: Holder, places: number, is_own: boolean, };

export type DesktopNews = { 
/**
 * The worst of the alerts that are not snoozed. It is unknown while nothing is watched.
 */
severity: Severity, headline: string, 
/**
 * The sentences of the most urgent alerts.
 */
lines: Array<string>, notifications: Array<Notification>, 
/**
 * Why alerts cannot be kept.
 */
problem: string | null, };

/**
 * Whose doing a refusal was.
 */
export type Doing = "customer" | "other_traffic" | "our_client" | "vendor" | "unknown";

export type Draft = { subject: string, text: string, limit: number, peak: number, refusals: number, growth: string | null, ask: number, suggested: number, 
/**
 * How the suggested number was found.
 */
reason: string, 
/**
 * The chart to attach, as an SVG file.
 */
chart: string, };

export type DraftRequest = { connection: string, meter: string, 
/**
 * Without it, the meter's widest.
 */
scope: Scope | null, range: Range, organization: string | null, 
/**
 * Without it, the suggested number.
 */
ask: number | null, };

export type Drawing = { 
/**
 * Outside text in it is escaped.
 */
svg: string, title: string, note: string | null, plot: Plot, span: Span, step_ms: number, legend: Array<LegendKey>, traces: Array<Trace>, 
/**
 * Refused calls in each step.
 */
refusals: Array<number>, };

/**
 * A count that the vendor has no list call for, as a person read it elsewhere.
 */
export type EnterCount = { connection: string, meter: string, count: number, };

export type ErrorCode = "invalid" | "not_found" | "conflict" | "unauthorized" | "forbidden" | "no_keychain" | "storage" | "unavailable";

export type Evidence = { text: string, basis: Basis, };

/**
 * A call from a list. `zone` is the one that the reply gives its times in, such as `Europe/Berlin`.
 */
export type ExplainCall = { id: string, zone: string | null, };

export type ExplainPasted = { profile: ProfileChoice, text: string, 
/**
 * When it came, for a response without `Date`. The default is now.
 */
at: Moment | null, };

/**
 * Each call with this request id, in any connection.
 */
export type ExplainRequestId = { request_id: string, zone: string | null, };

export type Explained = { 
/**
 * What became of the call, refusal or not.
 */
sentence: string, 
/**
 * Says so where no history went into the verdict.
 */
caveat: string | null, 
/**
 * The rest are None where the call was no refusal.
 */
verdict: Explanation | null, reply: string | null, note: string | null, incident: IncidentRow | null, outcome: Outcome | null, crowd: Crowd | null, 
/**
 * What to replay under another limit, where that can be done: its incident and the calls that led to it.
 */
replay: Span | null, request_id: string | null, at: Moment, status: number, operation: string, subject: string | null, 
/**
 * None where the call was no refusal.
 */
cause: Cause | null, confidence: Confidence | null, 
/**
 * The cause, as a heading.
 */
title: string | null, 
/**
 * What a table calls its subject, or failing that its key.
 */
caller: string | null, 
/**
 * None for a pasted response.
 */
connection: string | null, 
/**
 * What `ExplainCall` takes.
 */
id: string | null, retry_after_s: number | null, windows: Array<ReportedWindow>, 
/**
 * What is odd about the headers.
 */
cautions: Array<string>, 
/**
 * The headers that were kept.
 */
headers: Array<[string, string]>, 
/**
 * The vendor's message, which is kept only for a 429 or a 5xx.
 */
message: string | null, };

export type Explanation = { sentence: string, 
/**
 * The other cause that the signs fit, as a sentence.
 */
otherwise: string | null, doing: Doing, doing_sentence: string, waiting: Waiting, waiting_sentence: string, remedy: string, 
/**
 * The field that broke a request rule, as the rule writes it.
 */
field: string | null, evidence: Array<Evidence>, };

/**
 * As JSON Lines it is an exchange log, which imports with the same results.
 */
export type ExportExchanges = { connection: string, range: Range, format: ExportFormat, mask_subjects: boolean, cursor: string | null, };

export type ExportFormat = "csv" | "json_lines";

export type ExportPart = { text: string, next: string | null, };

export type Failure = { call: CallRow, sentence: string, };

/**
 * Some jobs, latest first.
 */
export type FindJobs = { connection: string, kind: string | null, only: JobFilter, range: Range, 
/**
 * The start of an id. Unless it is empty, it replaces the filter and the range, and gives one page.
 */
id: string, cursor: string | null, };

/**
 * Finds which key a leaked one is, in one connection or in all. The key is neither stored nor sent anywhere.
 */
export type FindKey = { connection: string | null, key: string, };

export type Finding = { connection: string, kind: FindingKind, title: string, count: number, 
/**
 * How many of these calls were refused.
 */
refused: number, last: Moment | null, fix: string, };

export type FindingExample = { at: Moment, request_id: string | null, operation: string | null, status: number | null, 
/**
 * The subject, or failing that the key.
 */
caller: string | null, detail: string, };

export type FindingKind = "missing_subject" | "early_retry" | "sent_at_zero" | "busy_slot" | "small_calls" | "fast_polling" | "pending_as_final" | "early_hang_up" | "limit_changed";

export type FlagCount = { flag: string, meaning: string | null, count: number, };

export type Forget = { connection: string, subject: string, };

export type FoundKeys = { sentence: string, 
/**
 * Each with its connection.
 */
keys: Array<[string, KeyRow]>, };

/**
 * One meter in one scope: the thing that a chart or a table of holders shows.
 */
export type Gauge = { meter: string, 
/**
 * The model or resource, or empty.
 */
split: string, scope: Scope, };

export type GaugeView = { connection: string, 
/**
 * Unique within the connection.
 */
title: string, 
/**
 * Such as "120 per organization and 20 per subject, in 60 s".
 */
limits: string, 
/**
 * None for the connection's calls.
 */
kind: MeterKind | null, 
/**
 * The series of the whole organization or account, and those with a table of holders.
 */
whole: Series | null, parts: Array<Series>, 
/**
 * The whole's peak in the range, and its reading now.
 */
peak: Peak | null, now: ReadingView | null, 
/**
 * Where nothing limits the whole, the peak of the holder that pressed hardest.
 */
holder_peak: Peak | null, 
/**
 * Nothing has ever watched the traffic that this needs.
 */
needs_traffic: boolean, 
/**
 * The forecast of a count or a backlog, as a sentence.
 */
outlook: string | null, 
/**
 * Whether its calls can be replayed under another limit, and whether a request for one can be drafted.
 */
can_replay: boolean, can_draft: boolean, 
/**
 * The one to show first: the most pressed, and one that has holders if any such was used.
 */
is_busiest: boolean, };

export type GetAgents = { connection: string, };

export type GetAlertRules = { connection: string, };

export type GetChart = { connection: string, 
/**
 * A series and a holder for each line. The holder of a whole organization is 0.
 */
lines: Array<[Series, HolderId]>, range: Range, canvas: Canvas, };

export type GetDesktopNews = { 
/**
 * Tells apart the desktops of one person.
 */
desktop: string, };

export type GetHolder = { connection: string, scope: Scope, holder: HolderId, range: Range, };

export type GetJob = { connection: string, kind: string | null, id: string, };

export type GetJobFlow = { connection: string, kind: string | null, range: Range, canvas: Canvas, };

export type GetJobSummary = { connection: string, kind: string | null, range: Range, };

export type GetKey = { connection: string, id: string, };

/**
 * The keys as last listed and seen. Their calls and refusals are those of the range.
 */
export type GetKeys = { 
/**
 * Without one, the first that has a key API is chosen.
 */
connection: string | null, range: Range, };

/**
 * The nginx `log_format` directive for a connection.
 */
export type GetLogFormat = { connection: string, };

export type GetOverview = { connection: string | null, range: Range, canvas: Canvas, };

/**
 * A profile's text, as it is written.
 */
export type GetProfileText = { id: string, };

export type GetRefusalChart = { id: string, 
/**
 * Where the reader has zoomed in to.
 */
span: Span | null, canvas: Canvas, };

export type GetShell = { connection: string | null, range: Range, };

export type GetStatus = { connection: string | null, };

export type GetStorage = Record<symbol, never>;

/**
 * One answer for each connection that knows the subject, or that could have seen it.
 */
export type GetTroubles = { connection: string | null, subject: string, range: Range, };

/**
 * A holder as it is shown.
 */
export type Holder = { id: HolderId, scope: Scope, 
/**
 * A subject's or agent's name, or a key's last characters. None for a whole connection and for the shared window.
 */
name: string | null, 
/**
 * What a sentence or a table calls it.
 */
label: string, 
/**
 * It is a subject whose name is still stored.
 */
can_be_forgotten: boolean, };

/**
 * A subject, key or agent, by its number in the store. Erasing its name leaves every count true.
 */
export type HolderId = number;

export type HolderPage = { holder: Holder, 
/**
 * Its calls in the range, and in all history.
 */
traffic: Peak | null, ever: Peak | null, 
/**
 * Each gauge that it used in the range, the most pressed first.
 */
peaks: Array<Peak>, now: Array<ReadingView>, };

export type HolderSort = "name" | "peak" | "calls" | "refused" | "last_call";

export type HolderTable = { rows: Array<Peak>, next: string | null, total: number, };

export type HubView = { 
/**
 * The hub that is remembered, and where its token is kept.
 */
url: string | null, token: Credential | null, 
/**
 * Whether the window shows it, and not this desktop's own data.
 */
is_shown: boolean, 
/**
 * Why it cannot be reached, and since when.
 */
problem: string | null, lost_at: Moment | null, };

export type ImportSummary = { format: string | null, added: number, 
/**
 * Rows whose call was already stored.
 */
repeated: number, 
/**
 * When the rows that were taken began.
 */
span: Span | null, 
/**
 * Faulty rows, and the first of them, each with its number.
 */
bad: number, problems: Array<string>, 
/**
 * Rows left out, by their host and by why they are no call.
 */
other_hosts: { [key in string]: number }, not_calls: { [key in string]: number }, 
/**
 * Why the log was not read to its end.
 */
failure: string | null, 
/**
 * Rows without a request id that were left out because they fall within the tap's traffic.
 */
overlapping: number, 
/**
 * Set where the import stopped at such rows. To go on, import the log again with an answer.
 */
question: string | null, 
/**
 * The useful headers that the log lacks, and for an nginx log the directive that adds them.
 */
lacks: Array<string>, log_format: string | null, 
/**
 * Whether nothing was faulty or in question, and the log was not wholly for other hosts.
 */
is_clean: boolean, 
/**
 * The outcome in a sentence, and what else there is to know or do.
 */
headline: string, advice: Array<string>, };

export type IncidentRow = { connection: string, cause: Cause, title: string, meter: string | null, 
/**
 * Whether the meter is one of several windows, so that the title leaves open which.
 */
is_window: boolean, count: number, first: Moment, last: Moment, 
/**
 * Just past its last refusal, where a range that holds it can end.
 */
until: Moment, 
/**
 * Its last refusal is too recent to call it over.
 */
is_ongoing: boolean, 
/**
 * Its first refusal, as `ExplainCall` takes it.
 */
id: string, };

export type JobEvent = { at: Moment, 
/**
 * Who asked, such as "Posted by its client".
 */
what: string, 
/**
 * The vendor's answer. None where no call was made.
 */
status: string | null, };

/**
 * Open, stuck and unconfirmed jobs are those of this moment. The others are those of a span.
 */
export type JobFilter = "all" | "open" | "stuck" | "unconfirmed" | "abandoned" | "failed" | "flagged";

export type JobHistory = { 
/**
 * What its flags and its standing mean, and what to do about them.
 */
notes: Array<string>, 
/**
 * The earliest that the poller will read it again.
 */
next_read: Moment | null, 
/**
 * Of a long run of equal answers, the first and the latest are kept.
 */
events: Array<JobEvent>, id: string, 
/**
 * The vendor's word for its state.
 */
status: string, flags: Array<string>, state: JobState, standing: JobStanding, 
/**
 * Its client stopped asking before it was final.
 */
is_abandoned: boolean, agent: string | null, first_seen: Moment, last_seen: Moment, took: Took | null, };

export type JobKindView = { connection: string, kind: string, };

export type JobRow = { id: string, 
/**
 * The vendor's word for its state.
 */
status: string, flags: Array<string>, state: JobState, standing: JobStanding, 
/**
 * Its client stopped asking before it was final.
 */
is_abandoned: boolean, agent: string | null, first_seen: Moment, last_seen: Moment, took: Took | null, };

export type JobStanding = "queued" | "pending" | "stuck" | "unconfirmed" | "gone" | "failed" | "done";

export type JobState = "queued" | "pending" | "gone" | "failed" | "done";

export type JobSummary = { kind: string, 
/**
 * The vendor's word for a job that ended well.
 */
done_word: string, 
/**
 * The limit that all of the connection's jobs share, and its series if it is a backlog.
 */
reading: ReadingView | null, backlog: Series | null, 
/**
 * Why the poller does not follow them.
 */
unfollowed: string | null, sees_traffic: boolean, 
/**
 * Now. Stuck jobs are among the open ones, and unconfirmed ones are not.
 */
open: number, stuck: number, stuck_after: string, unconfirmed: number, unconfirmed_after: string, 
/**
 * None where jobs belong to no agent.
 */
queues: Array<AgentQueue> | null, 
/**
 * In the range.
 */
arrived: number, done: number, failed: number, gone: number, abandoned: number, done_share: number | null, failed_share: number | null, flags: Array<FlagCount>, median: Took | null, percentile_95: Took | null, };

export type KeyChoice = "none" | { "env": string } | { "secret": string };

export type KeyDetail = { key: KeyRow, traffic: KeyTraffic, 
/**
 * What revoking it would break.
 */
impact: KeyImpact, rotation: Array<RotationStep>, };

export type KeyFlag = { kind: KeyFlagKind, severity: Severity, 
/**
 * A few words, for a table.
 */
title: string, sentence: string, };

export type KeyFlagKind = "still_tried" | "unverified" | "not_listed" | "ambiguous" | "own" | "idle";

export type KeyImpact = { severity: Severity, 
/**
 * What matters most comes first.
 */
sentences: Array<string>, 
/**
 * The console's own key would end.
 */
ends_own: boolean, 
/**
 * What needs a consent of its own, each as a clause such as "it is the last live key".
 */
dangers: Array<string>, };

export type KeyListTrouble = { sentence: string, 
/**
 * A list was tried and failed. Otherwise there is none to be had, which is no fault.
 */
is_failure: boolean, };

export type KeyOutcome = "revoked" | "failed" | "unknown" | "unverified";

export type KeyRow = { 
/**
 * The vendor's id, or one made from the fingerprint of a key that is known only from traffic.
 */
id: string, name: string | null, hint: string | null, 
/**
 * The later of our own last sighting and the vendor's report.
 */
last_used: Moment | null, last_used_basis: Basis | null, 
/**
 * Its name, or failing that its id.
 */
label: string, 
/**
 * The end of its hint, as in `…k000`.
 */
ends_in: string | null, state: KeyState, 
/**
 * Such as "project key in Production".
 */
kind: string | null, owner: string | null, created: Moment | null, expires: Moment | null, 
/**
 * None where its calls cannot be known: no traffic was watched, or it has no hint to match them by.
 */
calls: number | null, refused: number | null, 
/**
 * The keys in traffic that fit it.
 */
holders: Array<HolderId>, is_own: boolean, can_revoke: boolean, 
/**
 * The most serious first.
 */
flags: Array<KeyFlag>, };

export type KeyShare = { name: string, calls: number, };

export type KeyState = "live" | "seen" | "unverified" | "revoked" | "disabled";

/**
 * A key's recent calls.
 */
export type KeyTraffic = { last_hour: number, last_day: number, last_week: number, 
/**
 * How much of the last week traffic was watched.
 */
watched: Wait, 
/**
 * How many of its latest calls the operations and subjects are taken from.
 */
sampled: number, 
/**
 * The busiest first. There can be more subjects than are listed.
 */
operations: Array<KeyShare>, subjects: Array<KeyShare>, subject_count: number, };

export type Keys = { connection: string, rows: Array<KeyRow>, listed_at: Moment | null, trouble: KeyListTrouble | null, 
/**
 * Live keys against their limit, where the vendor has one.
 */
count: ReadingView | null, 
/**
 * Where they leave little or no room for a rotation.
 */
crowding: string | null, vendor: string, console_url: string | null, 
/**
 * Whether traffic has ever been watched.
 */
has_traffic: boolean, has_agents: boolean, };

/**
 * One entry of the legend.
 */
export type LegendKey = { label: string, 
/**
 * A character that looks like what is drawn, so that colour is not the only clue.
 */
symbol: string, color: string, };

/**
 * The shares of the limit, from 0 to 1, at which each severity begins.
 */
export type Levels = { notice: number | null, warning: number | null, critical: number | null, };

/**
 * The unresolved alerts as they stand now, the most urgent first.
 */
export type ListAlerts = { connection: string | null, };

/**
 * The latest entries first. The connection need not exist any more.
 */
export type ListAudit = { connection: string | null, cursor: string | null, };

/**
 * The profiles that have request rules.
 */
export type ListCheckable = Record<symbol, never>;

export type ListConnections = Record<symbol, never>;

/**
 * The latest first. They come from folding their minutes again, so they cost more than counts.
 */
export type ListFindingExamples = { connection: string, kind: FindingKind, range: Range, };

/**
 * Counts come from tallies, and cover the whole minutes that the range touches.
 */
export type ListFindings = { connection: string | null, range: Range, };

/**
 * What the Usage screen offers: each meter of each connection, and each connection's calls.
 */
export type ListGauges = { connection: string | null, range: Range, };

export type ListHolders = { connection: string, series: Series, range: Range, sort: HolderSort, descending: boolean, 
/**
 * Keeps the holders whose name has this in it.
 */
filter: string, cursor: string | null, };

export type ListIncidents = { filter: RefusalFilter, cursor: string | null, };

/**
 * Each kind of job of one connection or of all. Those with a backlog come first.
 */
export type ListJobKinds = { connection: string | null, };

/**
 * Every job of the connection, in order of id.
 */
export type ListJobs = { connection: string, kind?: string, cursor: string | null, };

/**
 * The latest first.
 */
export type ListPastAlerts = { connection: string | null, cursor: string | null, };

/**
 * In the order of the gauges, and the highest first.
 */
export type ListPeaks = { connection: string, meter: string | null, 
/**
 * Only the subject, agent or key hint that is exactly this.
 */
holder: string | null, range: Range, cursor: string | null, };

export type ListProfiles = Record<symbol, never>;

export type ListRefusals = { filter: RefusalFilter, cursor: string | null, page_size?: number, };

export type ListTokens = Record<symbol, never>;

export type ListWebhooks = Record<symbol, never>;

export type Mark = { y: number, text: string, };

export type MeterKind = "sliding" | "fixed" | "reported" | "slots" | "backlog" | "count";

export type MeterRule = { meter: string, title: string, levels: Levels, default_levels: Levels, 
/**
 * Only where it is forecast.
 */
lead_time: Wait | null, default_lead_time: Wait | null, };

/**
 * An instant, in milliseconds since the Unix epoch. RFC 3339 in JSON and TOML.
 */
export type Moment = string;

export type NewToken = { token: string, };

/**
 * Plain text, which may hold names from outside.
 */
export type Notification = { number: number, severity: Severity, title: string, body: string, };

/**
 * Whether an incident has ended.
 */
export type Outcome = { "state": "ongoing" } | { "state": "ended", "at": Moment } | { "state": "unknown" };

/**
 * What a person says of rows without a request id that fall within the tap's traffic.
 */
export type Overlap = "same_traffic" | "other_traffic";

/**
 * A limit that the user gave.
 */
export type Override = { meter: string, scope: Scope, limit: number, 
/**
 * When the vendor changed it. Without this it has always held.
 */
since?: Moment, };

export type Overview = { warnings: Array<Warning>, recap: Recap | null, passed: PassedAlerts | null, 
/**
 * Whether any meter has a fresh reading. Without one, a lack of warnings says nothing.
 */
is_watching: boolean, tiles: Array<ReadingView>, busiest: Busiest | null, 
/**
 * The subjects, keys and agents that came closest to a limit in the range.
 */
closest: Array<Peak>, causes: Array<CauseCount>, 
/**
 * Whether traffic was watched at any time in the range. If not, those two lists are unknown and not empty.
 */
saw_traffic: boolean, 
/**
 * The connections whose traffic nothing is watching now, although they have meters that need it.
 */
need_traffic: Array<string>, paused: Array<string>, };

/**
 * Part of a list. `next` is the cursor that gives the rest.
 */
export type Page<Row> = { rows: Array<Row>, next: string | null, };

/**
 * The last day's alerts that are over, except those of refusals, which a [`Recap`] sums up.
 */
export type PassedAlerts = { sentence: string, 
/**
 * What the worst of them said, and when it was open.
 */
worst: string, span: Span, };

export type PauseConnection = { name: string, paused: boolean, };

/**
 * One holder's use of one series over a range.
 */
export type Peak = { meter: string, scope: Scope, holder: string | null, peak: number, 
/**
 * The limit in force at the peak.
 */
limit: number | null, 
/**
 * The length of a sliding or fixed window.
 */
window: Wait | null, split: string, connection: string, series: Series, holder_id: HolderId, holder_label: string, basis: Basis, counted: number, reported: number | null, at_most: boolean, share: number, pressure: number, 
/**
 * Critical where this limit refused a call, and otherwise the meter's level that the peak reached.
 */
severity: Severity, calls: number, 
/**
 * Calls refused by any limit, and by this one.
 */
refused: number, caused: number, failed: number, last_call: Moment | null, };

/**
 * The rectangle that holds the lines, in pixels.
 */
export type Plot = { left: number, top: number, right: number, bottom: number, };

export type PollOutcome = { 
/**
 * The operation, or the user's path.
 */
name: string, at: Moment, state: PollState, 
/**
 * What it showed, or why it was not made, or its problem with the next step.
 */
said: string, problem: PollProblem | null, 
/**
 * How often it has failed in a row.
 */
failures: number, };

export type PollProblem = { trouble: Trouble, sentence: string, next_step: string, };

export type PollState = "ok" | "failed" | "missing" | "skipped";

export type PollSummary = { connection: string, last_good: Moment | null, 
/**
 * What is failing, and when it last did. A paused connection has no problem.
 */
problem: PollProblem | null, problem_at: Moment | null, 
/**
 * The latest outcome of each call.
 */
calls: Array<PollOutcome>, };

export type ProfileCheck = { 
/**
 * Of a sound profile.
 */
id: string | null, 
/**
 * Of the first problem, counting from 1.
 */
line: number | null, column: number | null, 
/**
 * That problem, or what a sound profile holds.
 */
sentence: string, };

export type ProfileChoice = { "id": string } | { "text": string };

export type ProfileView = { id: string, name: string, about: string, is_built_in: boolean, 
/**
 * Why it cannot be used.
 */
problem: string | null, base_url: string | null, subject_header: string | null, 
/**
 * The default limits, which a connection can override.
 */
limits: Array<Override>, 
/**
 * The meters whose count a person can enter.
 */
counts: Array<string>, 
/**
 * Whether it has polls of its own, whether one of them is a probe, and whether it lists anything with an admin key.
 */
has_polls: boolean, has_probe: boolean, has_lists: boolean, assumed: Array<string>, };

/**
 * Each end is an RFC 3339 time, or a length such as `15m` that counts back from now. A missing end is open.
 */
export type Range = { 
/**
 * Start at this RFC 3339 time, or this long ago (15m, 24h, 7d) [default: all history]
 */
from: string | null, 
/**
 * End at this RFC 3339 time, or this long ago
 */
to: string | null, };

export type ReadingView = { connection: string, meter: string, 
/**
 * The model or resource, or empty.
 */
split: string, scope: Scope, holder: string | null, used: number | null, limit: number | null, 
/**
 * The length of a sliding or fixed window.
 */
window: Wait | null, basis: Basis | null, as_of: Moment | null, severity: Severity, holder_id: HolderId, 
/**
 * Such as "API keys" and "key …k000".
 */
title: string, holder_label: string, 
/**
 * Such as "60 s", for a window.
 */
window_label: string | null, remaining: number | null, 
/**
 * When the vendor says that the window starts afresh.
 */
resets_at: Moment | null, share: number | null, 
/**
 * The share of the limit at which a warning begins.
 */
warns_at: number | null, at_most: boolean, unseen: number, is_stale: boolean, is_watched: boolean, 
/**
 * It is a count, which a person can enter.
 */
can_be_entered: boolean, };

export type Recap = { sentence: string, 
/**
 * Which limit refused the most, where that is known.
 */
detail: string | null, 
/**
 * The range that it is about, where the chosen one misses most of the last day's refusals.
 */
longer_range: string | null, 
/**
 * The connection and the limit that it is worth asking the vendor to raise.
 */
draft: [string, Gauge] | null, };

/**
 * Records a revocation that was made at the vendor. A pasted key is tried there with a free call, and not stored.
 */
export type RecordRevocation = { connection: string, id: string | null, key: string | null, reason: string | null, impact: Array<string>, };

/**
 * Asks the vendor for its lists now, which also settles what they can. A failure shows in [`Keys::trouble`].
 */
export type RefreshKeys = { connection: string, };

export type RefusalFilter = { connection: string | null, range: Range, cause: Cause | null, meter: string | null, subject: string | null, 
/**
 * A key, an agent or the calls that name no subject. `subject` outranks it.
 */
holder: [Scope, HolderId] | null, };

export type RemoveConnection = { name: string, 
/**
 * Otherwise its history stays, and comes back with a connection of the same name.
 */
delete_history: boolean, 
/**
 * Needed while an application is using its tap URL.
 */
confirmed: boolean, };

/**
 * Removes an own profile that no connection uses.
 */
export type RemoveProfile = { id: string, };

/**
 * Its waiting messages go with it.
 */
export type RemoveWebhook = { name: string, };

/**
 * Turns the rows of any list into a part of a file.
 */
export type RenderRows = { rows: unknown[], format: ExportFormat, mask_subjects: boolean, 
/**
 * Those of the first part. Without them this is the first part, which has the heading.
 */
columns: Array<string> | null, };

export type RenderedRows = { text: string, columns: Array<string>, };

/**
 * Gives the connection another key in place of the one with this id, once the new one is seen to work.
 */
export type ReplaceOwnKey = { connection: string, id: string, replacement: KeyChoice, };

export type ReplayedCause = { cause: Cause, title: string, refused_before: number, refused: number, };

export type ReplayedLimit = { meter: string, scope: Scope, limit: number, tried: number, 
/**
 * The smallest limit that would have held.
 */
enough: number, refused_before: number, refused: number, };

export type ReportedWindow = { unit: string, 
/**
 * The policy or resource, where the vendor names one.
 */
name: string | null, limit: number | null, remaining: number | null, reset_in_s: number | null, };

/**
 * Each time counts from when a day's last record was stored, so an import of last year's log stays.
 */
export type Retention = { exchange_days: number, 
/**
 * Refusals, rollups and each key's last use.
 */
result_days: number, size_cap_gb: number, };

/**
 * An error means that nothing was sent to the vendor. Otherwise the entry's outcome says what came of it.
 */
export type RevokeKey = { connection: string, id: string, 
/**
 * The key's label, as the person typed it.
 */
typed_name: string, reason: string | null, 
/**
 * The sentences of the impact that the person saw, for the audit log.
 */
impact: Array<string>, 
/**
 * Consent to the impact's dangers.
 */
force: boolean, };

export type RevokeToken = { name: string, };

export type Role = "viewer" | "operator" | "admin" | "ingest";

export type RotationStep = { title: string, sentence: string, is_done: boolean, };

export type RuleBook = { 
/**
 * Without the acceptances that a refusal has ended.
 */
rules: AlertRules, defaults: AlertRules, 
/**
 * The rules that can apply to this connection's profile.
 */
kinds: Array<RuleView>, meters: Array<MeterRule>, };

export type RuleKind = "body_bytes" | "decoded_bytes" | "content_type" | "content_encoding" | "zstd_window" | "json" | "no_bom" | "nesting" | "unique_keys" | "type" | "count" | "length" | "range" | "characters" | "nonblank" | "one_of" | "unique" | "increasing" | "known_fields" | "file_bytes" | "total_file_bytes" | "file_format" | "unchecked";

export type RuleView = { rule: AlertRule, mode: AlertMode, title: string, about: string, };

/**
 * Replaces the rules and all levels. A meter that is left out has its profile's.
 */
export type SaveAlertRules = { connection: string, rules: AlertRules, levels: { [key in string]: Levels }, };

/**
 * What is left out stays as it is, or takes its default in a new connection. An empty text clears a setting.
 */
export type SaveConnection = { name: string, 
/**
 * A new connection must not exist yet, and any other must.
 */
is_new: boolean, profile?: ProfileChoice, base_url?: string, key?: KeyChoice, admin_key?: KeyChoice, poll_every?: Wait, poll_rate?: number, poll_path?: string, probe?: boolean, hosts?: Array<string>, subject_header?: string, limits?: Array<Override>, };

/**
 * Stores a profile. The connections that use it derive their history again.
 */
export type SaveProfile = { text: string, 
/**
 * The own profile that it replaces. Without this it is new, and is stored under the id in its text.
 */
replaces: string | null, };

export type SaveWebhook = { name: string, is_new: boolean, 
/**
 * None keeps the URL that it has.
 */
url: KeyChoice | null, form: WebhookForm, connections: Array<string>, only_critical: boolean, resolved: boolean, };

/**
 * From the narrowest to the widest.
 */
export type Scope = "subject" | "agent" | "key" | "client" | "account" | "organization";

export type Search = { text: string, 
/**
 * The zone of a time that names none. The default is UTC.
 */
zone: string | null, };

/**
 * The best comes first.
 */
export type SearchHit = { connection: string, title: string, detail: string, 
/**
 * What the list of refusals is narrowed to.
 */
holder: Holder | null, span: Span, 
/**
 * The call to open, as `ExplainCall` takes it.
 */
id: string | null, 
/**
 * Whether that call is what was searched for, and not the start of an incident.
 */
is_call: boolean, };

export type Series = { "gauge": Gauge } | { "traffic": Scope } | { "cause": Cause } | { "finding": FindingKind };

/**
 * Takes effect at once, so a shorter time deletes what is older.
 */
export type SetRetention = Retention;

/**
 * Makes every exchange so far show in every query. Screens need not ask: they are told of each change.
 */
export type Settle = { connection: string | null, };

/**
 * From the mildest to the worst.
 */
export type Severity = "ok" | "notice" | "unknown" | "warning" | "critical";

export type Shell = { 
/**
 * The service's clock.
 */
now: Moment, role: Role, 
/**
 * False for a token, which cannot name the hub's environment variables.
 */
is_local: boolean, is_demo: boolean, connections: Array<string>, tap: TapState, 
/**
 * For each chosen connection.
 */
polls: Array<PollSummary>, 
/**
 * Refusals in the range. None where the store cannot be read.
 */
refusals: number | null, 
/**
 * Rewards that are pending.
 */
backlog: number | null, 
/**
 * The severity of each alert that waits for a person, the worst first.
 */
alerts: Array<Severity>, };

/**
 * The time from `from` up to, but not including, `to`.
 */
export type Span = { from: Moment, to: Moment, };

/**
 * Tries again to start a tap whose port was in use.
 */
export type StartTap = Record<symbol, never>;

export type Status = { 
/**
 * The worst of the watched meters. Where there are meters and none is watched, it is unknown.
 */
severity: Severity, readings: Array<ReadingView>, warnings: Array<Warning>, };

/**
 * The things that have a screen of their own, for a warning about their number to lead to.
 */
export type Stock = "keys" | "agents" | "jobs";

export type Storage = { retention: Retention, bytes: number, 
/**
 * Such as "1.2 GB of 10 GB", and that as a share.
 */
size: string, share: number, 
/**
 * The first day that has exchanges, and the first that has refusals and rollups.
 */
exchanges_from: Moment | null, results_from: Moment | null, };

/**
 * A breach that holds no value and no name from the request.
 */
export type StoredBreach = { 
/**
 * As the rule writes it, such as `questions.*.criteria`.
 */
field: string, rule: RuleKind, limit: number | null, 
/**
 * The bytes, characters, items or levels found.
 */
size: number | null, status: number, sentence: string, remedy: string, 
/**
 * None where the vendor accepts the request all the same.
 */
cause: Cause | null, 
/**
 * Whether the rule rests on a field name that the vendor does not document.
 */
assumed: boolean, };

export type TapState = { "state": "off" } | { "state": "listening", address: string, } | { "state": "failed", problem: string, };

/**
 * Polls once, now. A vendor's failure is part of the reply, and no error.
 */
export type TestConnection = { name: string, };

/**
 * Sends a message that says it is a test, once.
 */
export type TestWebhook = { name: string, };

export type TokenView = { name: string, role: Role, created: Moment, };

/**
 * The time from a job's start until it was final.
 */
export type Took = { seconds: number, 
/**
 * The end was learned by polling, so it may have come sooner.
 */
at_most: boolean, };

/**
 * One line, with a mark for each step that was watched.
 */
export type Trace = { label: string, color: string, marks: Array<Mark | null>, };

export type TrackJobs = { connection: string, kind: string | null, 
/**
 * Ids or URLs as they were pasted: on lines, between commas, or as a JSON list.
 */
ids: string, };

export type Tracked = { tracked: number, already_final: number, 
/**
 * What happens next.
 */
summary: string, };

/**
 * From the one that most needs a person to the one that least does.
 */
export type Trouble = "no_key" | "rejected_key" | "unreachable" | "no_answer" | "redirected" | "unreadable" | "unlike_profile" | "not_found" | "vendor_error" | "rate_limited" | "held";

export type Troubles = { connection: string, 
/**
 * None where the connection has never seen the subject.
 */
holder: HolderId | null, 
/**
 * In the minutes that the range touches.
 */
calls: number, refused: number, failed: number, 
/**
 * Those three in words.
 */
sentence: string, was_watched: boolean, watching_sentence: string, 
/**
 * The latest calls that failed without being refused.
 */
failures: Array<Failure>, };

export type Unchecked = { field: string, reason: string, };

/**
 * Calls that were forwarded but could not be stored.
 */
export type Unrecorded = { count: number, last: Moment | null, };

/**
 * A length of time, in milliseconds. Written as `30s` or `1h 15m` in JSON and TOML.
 */
export type Wait = string;

/**
 * Whether the same request can pass later.
 */
export type Waiting = "helps" | "may_help" | "will_not_help";

export type Warning = { severity: Severity, kind: WarningKind, connection: string | null, sentence: string, next_step: string, 
/**
 * The gauge and the holder to look at, where it is about one.
 */
gauge: Gauge | null, holder: HolderId | null, 
/**
 * When a count or a backlog is expected to be full, or was seen to be.
 */
full_at: Moment | null, 
/**
 * Whether asking the vendor for a higher limit is a next step.
 */
can_draft: boolean, 
/**
 * Such as "Acknowledged", where its alert is quiet.
 */
standing: string | null, stock: Stock | null, };

/**
 * From the most urgent to the least.
 */
export type WarningKind = "refusing" | "credential" | "source" | "burst" | "level" | "forecast" | "failing_jobs" | "stuck_jobs" | "silence" | "unrecorded" | "outgrown" | "limit_changed" | "report_changed";

export type WebhookForm = "json" | "slack";

export type WebhookView = { name: string, is_failing: boolean, 
/**
 * Messages in its outbox.
 */
waiting: number, form: WebhookForm, 
/**
 * The connections whose alerts it takes. An empty list stands for all.
 */
connections: Array<string>, only_critical: boolean, 
/**
 * Whether it is also told when an alert is resolved.
 */
resolved: boolean, url: Credential, delivered_at: Moment | null, 
/**
 * It stays after a delivery succeeds, and never holds the URL.
 */
last_error: string | null, 
/**
 * When that error began.
 */
failed_at: Moment | null, 
/**
 * Messages that will never arrive.
 */
given_up: number, };

export type WhatIfAnswer = { span: Span, sentence: string, calls: number, 
/**
 * The calls that really were refused, and those that would be.
 */
refused_before: number, refused: number, causes: Array<ReplayedCause>, 
/**
 * The limits that any call used, those that refused most first.
 */
limits: Array<ReplayedLimit>, 
/**
 * What the answer rests on.
 */
notes: Array<string>, };
