import {
  ChevronDown,
  ChevronRight,
  Ellipsis,
  FileDiff,
  File as FileIcon,
  FileText,
  Image,
  MessageSquare,
  TriangleAlert,
} from "lucide-preact";
import { pictureType } from "../../links/address";
import { isDocumentPath } from "../../storage/paths";
import { counted } from "../common/words";
import type { Attention } from "./explorer";
import type { Row } from "./tree";

interface Props extends Row {
  index: number;
  isExpanded: boolean;
  isSelected: boolean;
  isShown: boolean;
  isDropTarget: boolean;
  attention?: Attention;
}

function iconOf({ node, isExpanded }: Props) {
  if (node.children) return isExpanded ? ChevronDown : ChevronRight;
  return isDocumentPath(node.path) ? FileText : pictureType(node.path) ? Image : FileIcon;
}

/** The tree handles its clicks, keys and drags. */
export function TreeRow(props: Props) {
  const { node, level, place, index, attention } = props;
  const { changes = 0, comments = 0, trouble } = attention ?? {};
  const isIgnored = node.files > 0 && node.ignored === node.files;
  const remarks = [
    trouble && `Not saved to its file: ${trouble}`,
    changes > 0 && `${counted(changes, "change")} to review`,
    comments > 0 && counted(comments, "open comment"),
    isIgnored && "ignored by git",
    !node.files && "Empty. It is kept once it has a file",
  ].filter(Boolean);
  const Icon = iconOf(props);
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree has the focus
    <div
      id={`file-row-${index}`}
      role="treeitem"
      class={`${isIgnored ? "ignored" : ""} ${props.isDropTarget ? "drop-target" : ""}`}
      aria-label={node.name}
      aria-description={remarks.join(", ") || undefined}
      aria-level={level}
      aria-posinset={place}
      aria-setsize={node.parent?.children?.length}
      aria-expanded={node.children && props.isExpanded}
      aria-selected={props.isSelected}
      aria-current={props.isShown || undefined}
      title={[node.path, ...remarks].join("\n")}
      data-index={index}
      draggable
      style={{ "--index": index, "--level": level }}
    >
      <Icon size={14} />
      <bdi>{node.name}</bdi>
      {!node.files && <small>empty</small>}
      {trouble && <TriangleAlert class="trouble" size={13} />}
      {changes > 0 && (
        <small class="changes">
          <FileDiff size={12} /> {changes.toLocaleString("en")}
        </small>
      )}
      {comments > 0 && (
        <small>
          <MessageSquare size={12} /> {comments.toLocaleString("en")}
        </small>
      )}
      <span class="row-menu" aria-hidden="true">
        <Ellipsis size={14} />
      </span>
    </div>
  );
}
