export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Strings become text nodes. The page builds no markup from strings, so a file's text stays text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...children);
  return made;
}

/** Runs a panel's action, and shows in the panel why it failed. Says whether it succeeded. */
export async function attempt(panel: string, action: () => Promise<void>): Promise<boolean> {
  const alert = byId(panel).querySelector("[role=alert]") as HTMLElement;
  alert.textContent = "";
  try {
    await action();
    return true;
  } catch (error) {
    alert.textContent = (error as Error).message;
    return false;
  }
}

export function onFileChosen(input: HTMLInputElement, take: (file: File) => void): void {
  input.onchange = () => {
    const file = input.files?.[0];
    // Otherwise choosing the same file again would do nothing.
    input.value = "";
    if (file) take(file);
  };
}

/** The first cell of each row is its heading. */
export function table(headings: string[], rows: (Node | string)[][]): HTMLTableElement {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = rows.map(([first, ...rest]) => {
    const heading = Object.assign(element("th", "", first), { scope: "row" });
    return element("tr", "", heading, ...rest.map((cell) => element("td", "", cell)));
  });
  return element("table", "", element("thead", "", head), element("tbody", "", ...body));
}
