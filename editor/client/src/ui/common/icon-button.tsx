import type { ComponentProps, ComponentType } from "preact";

interface Props extends ComponentProps<"button"> {
  Icon: ComponentType<{ size?: number }>;
  label: string;
  size?: number;
}

export function IconButton({ Icon, label, size = 16, children, ...rest }: Props) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon size={size} />
      {children}
    </button>
  );
}
