// Generated from relay/protocol by `make generate`.

export const MAX_PAYLOAD_BYTES = 2097152;
export const MAX_RESULT_BYTES = 30000;
export const MAX_ERROR_BYTES = 8000;
export const MAX_DOCUMENT_BYTES = 10485760;
export const MAX_LOOSE_QUOTE_CHARACTERS = 20000;
export const MAX_LOOSE_REPLACEMENT_CHARACTERS = 100000;
export const MIN_SLIPPED_QUOTE_CHARACTERS = 20;
export const MAX_SHORTLIST_CHARACTERS = 100000;
export const MAX_SHORTLIST_PLACES = 1000;
export const MAX_BATCH_EDITS = 100;
export const MAX_EDITED_DOCUMENTS = 1000;
export const MAX_QUEUED_EVENTS = 50;
export const MAX_WAIT_SECONDS = 14400;
export const SILENT_WAIT_SECONDS = 50;
export const CONFIRMATION_TIMEOUT_SECONDS = 50;
export const CALL_TIMEOUT_SECONDS = 90;
export const DEFAULT_LOCK_SECONDS = 30;
export const MAX_LOCK_SECONDS = 120;
export const PROTOCOL_VERSION = 2;
export const CLOSE_SIGN_IN_CHANGED = 4001;
export const CLOSE_UNRESPONSIVE = 4408;
export const CLOSE_SIGNED_OUT = 4401;
export const CLOSE_SESSION_TAKEN = 4409;

/** Every tool that a tab answers, with what the relay fills in for arguments left out. */
export const ARGUMENT_DEFAULTS = {
  get_structure: {"editor_session": null, "document": null, "max_level": null, "offset": 0},
  get_section: {"editor_session": null, "document": null, "start_line": null, "start_column": null, "max_lines": null, "include_subsections": false},
  search_document: {"editor_session": null, "document": null, "section": null, "case_sensitive": false, "limit": 20},
  read_document: {"editor_session": null, "document": null, "start_line": null, "start_column": null, "max_lines": null},
  get_dirty_regions: {"editor_session": null, "document": null, "offset": 0},
  replace_text: {"editor_session": null, "document": null, "expected_hash": null, "note": null, "options": {"fuzzy": true, "markdown_aware": true, "section": null, "occurrence": null, "all": false, "keep_case": false, "inside_words": false}},
  replace_section: {"editor_session": null, "document": null, "expected_hash": null, "note": null, "keep_heading": false},
  insert_after: {"editor_session": null, "document": null, "expected_hash": null, "note": null},
  append: {"editor_session": null, "document": null, "expected_hash": null, "note": null},
  move_section: {"editor_session": null, "document": null, "expected_hash": null, "note": null, "after": null, "before": null, "level": null},
  delete_section: {"editor_session": null, "document": null, "expected_hash": null, "note": null, "include_subsections": false},
  apply_edits: {"editor_session": null, "document": null, "expected_hash": null, "note": null, "dry_run": false},
  write_document: {"editor_session": null, "document": null, "expected_hash": null, "note": null},
  open_document: {"editor_session": null, "document": null, "source": null},
  snapshot: {"editor_session": null, "document": null},
  get_revision_history: {"editor_session": null, "document": null, "offset": 0},
  restore_snapshot: {"editor_session": null, "document": null, "expected_hash": null, "note": null},
  list_documents: {"editor_session": null, "document": null, "limit": 100, "offset": 0},
  create_document: {"editor_session": null, "content": "", "note": null},
  move_document: {"editor_session": null, "note": null},
  delete_document: {"editor_session": null, "note": null},
  request_edit_lock: {"editor_session": null, "document": null, "ttl": 30.0},
  release_lock: {"editor_session": null, "document": null},
  get_cursor_context: {"editor_session": null, "document": null},
  poll_context: {"editor_session": null, "wait_seconds": 0.0, "last_poll_id": null},
  add_comment: {"editor_session": null, "document": null, "quote": null, "section": null, "occurrence": null, "reply_to": null, "resolve": false},
  list_comments: {"editor_session": null, "document": null, "include_resolved": false, "offset": 0},
  list_changes: {"editor_session": null, "document": null, "offset": 0},
  search_pages: {"editor_session": null, "source": null, "offset": 0, "limit": 20},
  get_page: {"editor_session": null, "source": null, "start_line": 1, "max_lines": null},
  list_tags: {"editor_session": null, "source": null, "offset": 0},
  get_pages_by_tag: {"editor_session": null, "source": null, "offset": 0, "limit": 100},
  find_similar: {"editor_session": null, "source": null, "offset": 0, "limit": 10},
  recent_pages: {"editor_session": null, "source": null, "offset": 0, "limit": 20},
  get_stats: {"editor_session": null, "source": null},
};

export type ErrorCode =
  | "INVALID_REQUEST"
  | "PAYLOAD_TOO_LARGE"
  | "RATE_LIMITED"
  | "AGENT_LIMIT_REACHED"
  | "NO_EDITOR_CONNECTED"
  | "AMBIGUOUS_SESSION"
  | "SESSION_NOT_FOUND"
  | "TAB_OUTDATED"
  | "RELAY_TIMEOUT"
  | "CONNECTION_LOST"
  | "RELAY_UNAVAILABLE"
  | "CALL_CANCELLED"
  | "AGENTS_PAUSED"
  | "DOCUMENT_SWITCHED"
  | "DOCUMENT_NOT_FOUND"
  | "DOCUMENT_AMBIGUOUS"
  | "DOCUMENT_EXISTS"
  | "DOCUMENT_UNAVAILABLE"
  | "SECTION_NOT_FOUND"
  | "SECTION_AMBIGUOUS"
  | "SECTION_LOCKED"
  | "LOCK_NOT_HELD"
  | "CONTENT_CHANGED"
  | "FUZZY_MATCH_FAILED"
  | "FUZZY_MATCH_AMBIGUOUS"
  | "CONFIRMATION_DENIED"
  | "CONFIRMATION_TIMEOUT"
  | "SOURCE_NOT_FOUND"
  | "SOURCE_READ_FAILED"
  | "SNAPSHOT_NOT_FOUND"
  | "COMMENT_NOT_FOUND"
  | "LIBRARY_NOT_SHARED"
  | "EXTENSION_NOT_CONNECTED"
  | "PAGE_NOT_FOUND"
  | "NO_EMBEDDING"
  | "STORAGE_FAILED"
  | "INTERNAL_ERROR";

export type FromTab = Hello | Ping | Reply | Ask | Description | Announce | DisconnectAgent;

export type FromRelay = Welcome | Pong | Call | Cancel | Answer | Describe | Agents | Refusal;

export interface EditorTools {
  get_structure: { args: GetStructure; result: GetStructureResult };
  get_section: { args: GetSection; result: GetSectionResult };
  search_document: { args: SearchDocument; result: SearchDocumentResult };
  read_document: { args: ReadDocument; result: ReadDocumentResult };
  get_dirty_regions: { args: GetDirtyRegions; result: GetDirtyRegionsResult };
  replace_text: { args: ReplaceText; result: ReplaceTextResult };
  replace_section: { args: ReplaceSection; result: ReplaceSectionResult };
  insert_after: { args: InsertAfter; result: InsertAfterResult };
  append: { args: Append; result: AppendResult };
  move_section: { args: MoveSection; result: MoveSectionResult };
  delete_section: { args: DeleteSection; result: DeleteSectionResult };
  apply_edits: { args: ApplyEdits; result: ApplyEditsResult };
  write_document: { args: WriteDocument; result: WriteDocumentResult };
  open_document: { args: OpenDocument; result: OpenDocumentResult };
  snapshot: { args: Snapshot; result: SnapshotResult };
  get_revision_history: { args: GetRevisionHistory; result: GetRevisionHistoryResult };
  restore_snapshot: { args: RestoreSnapshot; result: RestoreSnapshotResult };
  list_documents: { args: ListDocuments; result: ListDocumentsResult };
  create_document: { args: CreateDocument; result: CreateDocumentResult };
  move_document: { args: MoveDocument; result: MoveDocumentResult };
  delete_document: { args: DeleteDocument; result: DeleteDocumentResult };
  request_edit_lock: { args: RequestEditLock; result: RequestEditLockResult };
  release_lock: { args: ReleaseLock; result: ReleaseLockResult };
  get_cursor_context: { args: GetCursorContext; result: GetCursorContextResult };
  poll_context: { args: PollContext; result: PollContextResult };
  add_comment: { args: AddComment; result: AddCommentResult };
  list_comments: { args: ListComments; result: ListCommentsResult };
  list_changes: { args: ListChanges; result: ListChangesResult };
}

export interface LibraryTools {
  search_pages: { args: SearchPages; result: SearchPagesResult };
  get_page: { args: GetPage; result: GetPageResult };
  list_tags: { args: ListTags; result: ListTagsResult };
  get_pages_by_tag: { args: GetPagesByTag; result: GetPagesByTagResult };
  find_similar: { args: FindSimilar; result: FindSimilarResult };
  recent_pages: { args: RecentPages; result: RecentPagesResult };
  get_stats: { args: GetStats; result: GetStatsResult };
}

export interface Events {
  cursor_moved: CursorMoved;
  section_deleted: SectionDeleted;
  section_renamed: SectionRenamed;
  document_changed: DocumentChanged;
  user_selection: UserSelection;
  comment_added: CommentAdded;
  change_reverted: ChangeReverted;
  question_answered: QuestionAnswered;
}

export interface Questions {
  near_names: { question: NearNames; answer: NearNamesAnswer };
  loose_quote: { question: LooseQuote; answer: LooseQuoteAnswer };
}

export interface NearNames {
  wanted: string;
  names: Array<string>;
}

export interface NearNamesAnswer {
  /** Nearest first */
  indexes: Array<number>;
}

export interface LooseQuote {
  search: MarkedText;
  replace: string;
  fuzzy: boolean;
  markdown_aware: boolean;
  all: boolean;
  passages: Array<MarkedText>;
}

export interface MarkedText {
  text: string;
  markup: Array<Markup>;
}

export interface Markup {
  start: number;
  end: number;
  kind: "emphasis" | "code" | "link" | "tag" | "escape" | "aside" | "block";
  /** Where the other half of a pair starts, which may be outside the text */
  partner: number | null;
}

export interface LooseQuoteAnswer {
  /** In order */
  matches: Array<LooseMatch>;
  /** The passages were too alike to compare them all */
  overflow: boolean;
}

export interface LooseMatch {
  passage: number;
  start: number;
  end: number;
  level: number;
  markup_skipped: boolean;
  /** Null if it is unclear what should become of something that the quote left out */
  change: PassageChange | null;
}

export interface PassageChange {
  start: number;
  end: number;
  insert: string;
}

export interface Hello {
  type: "hello";
  /** Chosen by the tab, which keeps it across reconnections and reloads */
  session_id: string;
  kind: "editor" | "extension";
  /** The `PROTOCOL_VERSION` that it was built with */
  protocol?: number;
  /** The extension, and any tab of standalone, signs in here */
  key?: string | null;
  /** Whose storage the page has open. The relay refuses it if the cookie is someone else's */
  account_id?: string | null;
}

export interface Ping {
  type: "ping";
}

export interface Reply {
  type: "reply";
  id: string;
  ok: boolean;
  /** The ID of the document whose text or outline this gives the agent */
  read?: string | null;
}

export interface Ask {
  type: "ask";
  id: string;
  question: string;
}

export interface Description {
  type: "description";
  id: string;
  document_name: string;
  document?: string | null;
  /** The name of the open one */
  folder?: string | null;
  folder_id?: string | null;
  focused: boolean;
  paused?: boolean;
  suggests?: boolean;
}

export interface Announce {
  type: "announce";
  event: string;
  event_id: string;
  timestamp: string;
  data: Record<string, unknown>;
}

export interface DisconnectAgent {
  type: "disconnect_agent";
  agent_id: string;
}

export interface Welcome {
  type: "welcome";
  /** The server's clock in epoch milliseconds, against which deadlines are read */
  now: number;
}

export interface Pong {
  type: "pong";
  now: number;
}

export interface Call {
  type: "call";
  id: string;
  tool: string;
  /** Validated, with every default filled in */
  arguments: Record<string, unknown>;
  caller: Caller;
  /** The last `Reply.read` that this agent got, from any tab */
  last_read: string | null;
  deadline: number;
}

export interface Caller {
  /** The agent: a credential and a client's name. It holds a slot of the plan */
  id: string;
  /** Its MCP session, which may last for one call or serve many chats. Equal to `id` where there is none */
  session: string;
  name: string;
}

export interface Cancel {
  type: "cancel";
  id: string;
}

export interface Answer {
  type: "answer";
  id: string;
  ok: boolean;
  /** The question's answer or, when not `ok`, `{"error": ...}` */
  body: Record<string, unknown>;
}

export interface Describe {
  type: "describe";
  id: string;
}

export interface Agents {
  type: "agents";
  agents: Array<ConnectedAgent>;
  /** Whether any client has a stream open for `Announce` */
  listening: boolean;
}

export interface ConnectedAgent {
  id: string;
  name: string;
  /** The label of its key or grant */
  credential: string;
}

export interface Refusal {
  type: "refusal";
  message: string;
}

export interface GetStructure {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** Leave out deeper headings */
  max_level: number | null;
  offset: number;
}

export interface GetStructureResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  sections: Array<SectionStatus>;
  content_hash: string;
  total?: number | null;
  /** The depth to which a large outline was cut */
  max_level?: number | null;
  hint?: string | null;
}

export interface SectionStatus {
  id: string;
  heading: string | null;
  line_start: number;
  line_end: number;
  level: number;
  dirty?: boolean | null;
  locked?: boolean | null;
  locked_by?: string | null;
}

export interface GetSection {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  start_line: number | null;
  start_column: number | null;
  max_lines: number | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  include_subsections: boolean;
}

export interface GetSectionResult {
  id: string;
  heading: string | null;
  line_start: number;
  line_end: number;
  level: number;
  next_line?: number | null;
  /** Pass it as `start_column` to get the rest of a very long line */
  next_column?: number | null;
  hint?: string | null;
  content: string;
  dirty: boolean;
  subsections: Array<SectionSummary>;
  content_hash: string;
  /** Given once you have read the whole section */
  section_hash?: string | null;
  subsections_omitted?: number | null;
}

export interface SectionSummary {
  id: string;
  heading: string | null;
  line_start: number;
  line_end: number;
  level: number;
}

export interface SearchDocument {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  query: string;
  section: string | null;
  case_sensitive: boolean;
  limit: number;
}

export interface SearchDocumentResult {
  matches: Array<SearchMatch>;
  total: number;
  /** How many were skipped because far more than `limit` had matched */
  documents_not_searched?: number | null;
  warnings?: Array<string> | null;
}

export interface SearchMatch {
  /** With a glob */
  document?: string | null;
  /** With a glob: that of the section */
  heading?: string | null;
  /** With a glob, only in a document that is open */
  section_id?: string | null;
  line: number;
  text: string;
  context: string;
}

export interface ReadDocument {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  start_line: number | null;
  start_column: number | null;
  max_lines: number | null;
}

export interface ReadDocumentResult {
  next_line?: number | null;
  /** Pass it as `start_column` to get the rest of a very long line */
  next_column?: number | null;
  hint?: string | null;
  content: string;
  total_lines: number;
  sections: number;
  has_unsaved_changes: boolean;
  content_hash: string;
}

export interface GetDirtyRegions {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  offset: number;
}

export interface GetDirtyRegionsResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  dirty_sections: Array<SectionPlace>;
  clean_sections: number;
  has_unsaved_changes: boolean;
}

export interface SectionPlace {
  id: string;
  heading: string | null;
  line_start: number;
  line_end: number;
}

export interface ReplaceText {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  search: string;
  replace: string;
  options: QuoteOptions;
}

export interface QuoteOptions {
  /** Allow other spacing, typography and typos */
  fuzzy: boolean;
  /** Allow missing inline markup */
  markdown_aware: boolean;
  section: string | null;
  /** Which of several matches, from 1 */
  occurrence: number | null;
  /** Replace every match */
  all: boolean;
  /** Match any capitals, and give them to the replacement */
  keep_case: boolean;
  /** Also match parts of words */
  inside_words: boolean;
}

export interface ReplaceTextResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  matched: string;
  section_id: string;
  line: number;
  replacements: number;
  fuzzy_applied: boolean;
  markdown_stripped: boolean;
  /** The passage after the edit, unless that is exactly the replacement */
  now_reads?: string | null;
  /** With `all`, the first 20 replacements */
  places?: Array<MatchPlace> | null;
  /** Matches that were skipped: inside longer words or, with `all`, in other capitals */
  left_out?: LeftOut | null;
  /** With a glob, each document that changed */
  documents?: Array<EditedDocument> | null;
}

export interface MatchPlace {
  /** With a glob */
  document?: string | null;
  section_id?: string | null;
  line: number;
  context: string;
}

export interface LeftOut {
  total: number;
  samples: Array<MatchPlace>;
  message: string;
}

export interface EditedDocument {
  document: string;
  content_hash: string;
}

export interface ReplaceSection {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  content: string;
  /** Replace the body alone */
  keep_heading: boolean;
}

export interface ReplaceSectionResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  id: string;
  heading: string | null;
  lines_before: number;
  lines_after: number;
  new_section_ids: Array<string>;
  lock_held_ms: number;
  merged: boolean;
  section_hash: string;
  /** The text after a merge */
  current_content?: string | null;
}

export interface InsertAfter {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  text: string;
}

export interface InsertAfterResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  inserted_at_line: number;
  new_section_ids: Array<string>;
}

export interface Append {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  text: string;
}

export interface AppendResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  inserted_at_line: number;
  new_section_ids: Array<string>;
}

export interface MoveSection {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  after: string | null;
  before: string | null;
  /** New heading level; subsections follow */
  level: number | null;
}

export interface MoveSectionResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  moved_section_ids: Array<string>;
}

export interface DeleteSection {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  include_subsections: boolean;
}

export interface DeleteSectionResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  deleted_section_ids: Array<string>;
}

export interface ApplyEdits {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  edits: Array<ReplaceTextStep | ReplaceSectionStep | InsertAfterStep | AppendStep | MoveSectionStep | DeleteSectionStep>;
  /** Report the results and change nothing */
  dry_run: boolean;
}

export interface ReplaceTextStep {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  search: string;
  replace: string;
  options: QuoteOptions;
  op: "replace_text";
}

export interface ReplaceSectionStep {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  content: string;
  /** Replace the body alone */
  keep_heading: boolean;
  op: "replace_section";
}

export interface InsertAfterStep {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  text: string;
  op: "insert_after";
}

export interface AppendStep {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  text: string;
  op: "append";
}

export interface MoveSectionStep {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  after: string | null;
  before: string | null;
  /** New heading level; subsections follow */
  level: number | null;
  op: "move_section";
}

export interface DeleteSectionStep {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  include_subsections: boolean;
  op: "delete_section";
}

export interface ApplyEditsResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  results: Array<Record<string, unknown>>;
  applied: boolean;
  /** Each document that changed, if there are several */
  documents?: Array<EditedDocument> | null;
}

export interface WriteDocument {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  content: string;
}

export interface WriteDocumentResult {
  content_hash: string;
  /** Links or footnotes that the edit broke, or why the file could not be written */
  warnings?: Array<string> | null;
  /** The edit is a suggestion. You read it in the text, and files get it once the writer keeps it */
  suggested?: boolean | null;
  accepted: boolean;
  lines_before: number;
  lines_after: number;
  diff_summary: string;
}

export interface OpenDocument {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** A path, or an http(s) or library URL */
  source: string | null;
}

export interface OpenDocumentResult {
  total_lines: number;
  sections: number;
  source_type: "blank" | "url" | "library" | "project";
  source_ref: string | null;
  document_name: string;
}

export interface Snapshot {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  label: string;
}

export interface SnapshotResult {
  storage: "local";
  snapshot_id: string;
  timestamp: string;
  lines: number;
}

export interface GetRevisionHistory {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  offset: number;
}

export interface GetRevisionHistoryResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  revisions: Array<Revision>;
}

export interface Revision {
  id: string;
  label: string;
  source: "writer" | "agent" | "automatic";
  timestamp: string;
  lines: number;
}

export interface RestoreSnapshot {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** content_hash or section_hash that you read */
  expected_hash: string | null;
  /** Reason, shown to the writer */
  note: string | null;
  snapshot_id: string;
}

export interface RestoreSnapshotResult {
  accepted: boolean;
  lines_restored: number;
  label: string;
  snapshot_timestamp: string;
  content_hash: string;
}

export interface ListDocuments {
  editor_session: string | null;
  /** A glob */
  document: string | null;
  limit: number;
  offset: number;
}

export interface ListDocumentsResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  documents: Array<ListedDocument>;
  total: number;
  /** Null if none is open. The list is then of the browser's own documents */
  folder: string | null;
  in_view: string;
  hint?: string | null;
}

export interface ListedDocument {
  path: string;
  title: string;
  /** Null for a file that can't be read as text */
  words: number | null;
  pending_changes: number;
  open_comments: number;
}

export interface CreateDocument {
  editor_session: string | null;
  path: string;
  content: string;
  note: string | null;
}

export interface CreateDocumentResult {
  document: string;
  total_lines: number;
  sections: number;
  content_hash: string;
  warnings?: Array<string> | null;
}

export interface MoveDocument {
  editor_session: string | null;
  /** Path or name */
  document: string;
  /** The new path */
  to: string;
  note: string | null;
}

export interface MoveDocumentResult {
  document: string;
  moved_from: string;
  links_updated_in: Array<string>;
  warnings?: Array<string> | null;
}

export interface DeleteDocument {
  editor_session: string | null;
  /** Path or name */
  document: string;
  note: string | null;
}

export interface DeleteDocumentResult {
  document: string;
  deleted: boolean;
}

export interface RequestEditLock {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
  /** Seconds */
  ttl: number;
}

export interface RequestEditLockResult {
  id: string;
  heading: string | null;
  locked: boolean;
  ttl: number;
  locked_by: string;
  user_cursor_in_section: boolean;
}

export interface ReleaseLock {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  /** Section ID, heading, or 'Parent > Child' */
  section: string;
}

export interface ReleaseLockResult {
  released: Array<string>;
}

export interface GetCursorContext {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
}

export interface GetCursorContextResult {
  section_id: string;
  section_heading: string | null;
  line: number;
  column: number;
  nearby_text: string;
  selection: string | null;
  idle_seconds: number;
}

export interface PollContext {
  editor_session: string | null;
  /** At most 50 without a progressToken */
  wait_seconds: number;
  /** The poll_id of your last poll */
  last_poll_id: number | null;
}

export interface PollContextResult {
  events: Array<QueuedEvent>;
  events_dropped: number;
  cursor: CursorSummary;
  dirty_count: number;
  poll_id: number;
}

export interface QueuedEvent {
  event: string;
  data: Record<string, unknown>;
  event_id: string;
  timestamp: string;
}

export interface CursorSummary {
  section_id: string;
  line: number;
  idle_seconds: number;
}

export interface AddComment {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  text: string;
  quote: string | null;
  section: string | null;
  occurrence: number | null;
  /** A comment_id */
  reply_to: string | null;
  /** Close the thread */
  resolve: boolean;
}

export interface AddCommentResult {
  comment_id: string;
  /** The thread stays resolved, but the writer can read your reply */
  already_resolved?: boolean | null;
}

export interface ListComments {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  include_resolved: boolean;
  offset: number;
}

export interface ListCommentsResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  threads: Array<CommentThread>;
}

export interface CommentThread {
  comment_id: string;
  quote: string;
  section_id: string;
  line: number;
  status: "note" | "open" | "queued" | "seen" | "answered" | "resolved";
  change?: DiscussedChange | null;
  messages: Array<CommentMessage>;
}

export interface DiscussedChange {
  id: string;
  agent: string;
  before: string;
  after: string;
  note: string | null;
}

export interface CommentMessage {
  author: string;
  from_writer: boolean;
  text: string;
  timestamp: string;
}

export interface ListChanges {
  editor_session: string | null;
  /** Path or name */
  document: string | null;
  offset: number;
}

export interface ListChangesResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  changes: Array<UndecidedChange>;
  total: number;
  mode: "edit" | "suggest";
}

export interface UndecidedChange {
  change_id: string;
  kind: "added" | "removed" | "replaced" | "moved";
  before: string;
  after: string;
  section_id: string;
  line: number;
  agents: Array<string>;
  note: string | null;
  suggested: boolean;
}

export interface SearchPages {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
  offset: number;
  query: string;
  limit: number;
}

export interface SearchPagesResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  pages: Array<FoundPage>;
  total: number;
}

export interface FoundPage {
  url: string;
  originalUrl: string;
  title: string;
  visible: "open" | "closed";
  humanTags: Array<string>;
  autoTags: Array<string>;
  /** Epoch milliseconds */
  lastActiveAt: number;
  embeddingStatus: "embedded" | "pending" | "off";
  /** The text around the best match in a document */
  excerpt: string | null;
  line: number | null;
}

export interface GetPage {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
  url: string;
  start_line: number;
  max_lines: number | null;
}

export interface GetPageResult {
  url: string;
  originalUrl: string;
  title: string;
  visible: "open" | "closed";
  humanTags: Array<string>;
  autoTags: Array<string>;
  /** Epoch milliseconds */
  lastActiveAt: number;
  embeddingStatus: "embedded" | "pending" | "off";
  content?: string | null;
  total_lines?: number | null;
  next_line?: number | null;
  /** How to get the rest of a line that was cut */
  note?: string | null;
}

export interface ListTags {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
  offset: number;
}

export interface ListTagsResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  tags: Array<TagCount>;
}

export interface TagCount {
  tag: string;
  count: number;
}

export interface GetPagesByTag {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
  offset: number;
  tag: string;
  limit: number;
}

export interface GetPagesByTagResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  pages: Array<Page>;
  total: number;
}

export interface Page {
  url: string;
  originalUrl: string;
  title: string;
  visible: "open" | "closed";
  humanTags: Array<string>;
  autoTags: Array<string>;
  /** Epoch milliseconds */
  lastActiveAt: number;
  embeddingStatus: "embedded" | "pending" | "off";
}

export interface FindSimilar {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
  offset: number;
  url: string;
  limit: number;
}

export interface FindSimilarResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  pages: Array<SimilarPage>;
}

export interface SimilarPage {
  url: string;
  originalUrl: string;
  title: string;
  visible: "open" | "closed";
  humanTags: Array<string>;
  autoTags: Array<string>;
  /** Epoch milliseconds */
  lastActiveAt: number;
  embeddingStatus: "embedded" | "pending" | "off";
  similarity: number;
}

export interface RecentPages {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
  offset: number;
  limit: number;
}

export interface RecentPagesResult {
  /** Pass it as `offset` to get the rest of a list */
  next_offset?: number | null;
  pages: Array<Page>;
  total: number;
}

export interface GetStats {
  editor_session: string | null;
  source: "documents" | "tabs" | null;
}

export interface GetStatsResult {
  pageCount: number;
  tagCount: number;
  embeddedCount: number;
}

export interface CursorMoved {
  /** Left out for a loose document in view */
  document?: string | null;
  section_id: string;
  line: number;
}

export interface SectionDeleted {
  /** Left out for a loose document in view */
  document?: string | null;
  section_id: string;
  heading: string | null;
}

export interface SectionRenamed {
  /** Left out for a loose document in view */
  document?: string | null;
  section_id: string;
  old_heading: string | null;
  new_heading: string | null;
}

export interface DocumentChanged {
  /** Left out for a loose document in view */
  document?: string | null;
  change_type: "user_edit" | "agent_edit" | "document_opened";
  sections_affected: Array<string>;
}

export interface UserSelection {
  /** Left out for a loose document in view */
  document?: string | null;
  section_id: string;
  line: number;
  selected_text: string;
  nearby_text: string;
  instruction: string;
  comment_id: string;
  /** The change under review that the writer is replying to */
  change?: DiscussedChange | null;
  /** It was made in another tab. Pass this to every call about it */
  editor_session?: string | null;
  /** That tab's document */
  document_name?: string | null;
  /** Another agent that has replied already */
  answered_by?: string | null;
  /** It was delivered before, and nobody has replied */
  repeated?: boolean | null;
}

export interface CommentAdded {
  /** Left out for a loose document in view */
  document?: string | null;
  comment_id: string;
  text: string;
  editor_session?: string | null;
  document_name?: string | null;
  answered_by?: string | null;
  repeated?: boolean | null;
}

export interface ChangeReverted {
  /** Left out for a loose document in view */
  document?: string | null;
  section_id: string;
  rejected_text: string;
  restored_text: string;
  agent: string;
}

export interface QuestionAnswered {
  /** Left out for a loose document in view */
  document?: string | null;
  question_id: string;
  tool: string;
  agent: string;
  outcome: "applied" | "rejected" | "failed";
  /** Why it failed */
  message?: string | null;
}
