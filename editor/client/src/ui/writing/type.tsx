import "./type.css";
import type { Signal } from "@preact/signals";
import type { App } from "../app";

/** The values of `--page-font`, `--page-size` and `--page-width` that differ from the usual. */
type Chosen = Signal<Record<string, string>>;

const FONTS = {
  Serif: "var(--font-prose)",
  Sans: "var(--font-ui)",
  Mono: "var(--font-code)",
  System: "system-ui, sans-serif",
};
/** Of ordinary English in the usual font, roughly. */
const LETTERS_PER_EM = 2;
const SLIDERS = [
  {
    name: "size",
    label: "Size",
    unit: "px",
    usual: 17,
    min: 14,
    max: 26,
    step: 1,
    say: (size: number) => `${size} px`,
  },
  {
    name: "width",
    label: "Width",
    unit: "em",
    usual: 38.4,
    min: 26.4,
    max: 62.4,
    step: 2,
    say: (width: number) => `about ${Math.round(width) * LETTERS_PER_EM} letters`,
  },
];

function Settings({ chosen, close }: { chosen: Chosen; close(): void }) {
  const set = (name: string, value: string) => (chosen.value = { ...chosen.value, [name]: value });
  return (
    <div class="type-settings">
      <fieldset aria-label="Font">
        {Object.entries(FONTS).map(([name, fontFamily]) => {
          const isChosen = (chosen.value.font ?? FONTS.Serif) === fontFamily;
          return (
            <label key={name}>
              <input
                type="radio"
                name="font"
                class="visually-hidden"
                checked={isChosen}
                autofocus={isChosen}
                onChange={() => set("font", fontFamily)}
              />
              <span style={{ fontFamily }} aria-hidden="true">
                Ag
              </span>
              {name}
            </label>
          );
        })}
      </fieldset>
      {SLIDERS.map(({ name, label, unit, usual, say, ...range }) => {
        const value = Number.parseFloat(chosen.value[name] ?? "") || usual;
        return (
          <label key={name}>
            {label}
            <input
              type="range"
              {...range}
              value={value}
              aria-label={label}
              aria-valuetext={say(value)}
              onInput={({ currentTarget }) => set(name, currentTarget.value + unit)}
            />
            <span class="muted">{say(value)}</span>
          </label>
        );
      })}
      <p class="muted">For Page and the preview, but not for exports.</p>
      <div class="actions">
        <button type="button" class="button" onClick={() => (chosen.value = {})}>
          Reset
        </button>
        <button type="button" class="button primary" onClick={close}>
          Done
        </button>
      </div>
    </div>
  );
}

export async function chooseType({ dialogs }: App, chosen: Chosen): Promise<void> {
  await dialogs.show({
    title: "Font, size and width",
    body: (answer) => <Settings chosen={chosen} close={() => answer(null)} />,
  });
}
