/** The page is built from nodes, never from markup, so that whatever a shader says stays text. */

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

/** One choice of several. It is a radio button, which brings the keyboard and screen readers with it. */
export function choice(name: string, value: string, onchange: () => void, ...label: (Node | string)[]): HTMLElement {
  return element('label', {}, element('input', { type: 'radio', name, value, onchange }), ...label);
}

export function choose(group: HTMLElement, value: string): void {
  for (const input of group.querySelectorAll('input')) input.checked = input.value === value;
}

export function notify(message: string): void {
  Object.assign(byId('notice'), { textContent: message, hidden: message === '' });
}

/** The button says for a moment that it has copied. `otherwise` tells the visitor what to do if it may not. */
export async function copy(button: HTMLElement, text: string, otherwise: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    button.dataset.label ??= button.textContent;
    button.textContent = 'Copied';
    setTimeout(() => button.replaceChildren(button.dataset.label ?? ''), 1500);
  } catch {
    notify(`The browser keeps its clipboard closed. ${otherwise}`);
  }
}
