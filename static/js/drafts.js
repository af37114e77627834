// Keeps what was typed into a form in this tab, and puts it back after Back or after signing in again.
"use strict";

{
  const KEY = "evalmargin-drafts";
  const PAGES = 5;
  const page = () => location.pathname + location.search;
  const drafts = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  const forms = () => [...document.querySelectorAll("main form[method=post]:not([data-no-draft])")];
  const isTyped = (field) => field.name && field.matches("input, select, textarea") && !/hidden|password|file|submit/.test(field.type);

  function keep(form, isSent = false) {
    const fields = [...new FormData(form)].filter(([name, value]) => typeof value === "string" && !/password/.test(name));
    const draft = { page: page(), place: forms().indexOf(form), action: form.getAttribute("action"), fields, isSent };
    const others = drafts().filter((each) => each.page !== draft.page).slice(-PAGES);
    try {
      sessionStorage.setItem(KEY, JSON.stringify([...others, draft]));
    } catch {
      // A pasted table can be larger than the browser will keep.
    }
  }

  function restore({ place, action, fields }) {
    const form = forms()[place];
    if (form?.getAttribute("action") !== action) return;
    const typed = new URLSearchParams(fields);
    // Such a form has fields that depend on others, so the server draws it.
    if (form.dataset.redraw) return htmx.ajax("POST", form.dataset.redraw, { target: "#main", values: Object.fromEntries(typed) });
    for (const field of [...form.elements].filter(isTyped)) {
      const before = [field.value, field.checked].join();
      if (/checkbox|radio/.test(field.type)) field.checked = typed.getAll(field.name).includes(field.value);
      else field.value = typed.get(field.name) ?? field.value;
      if (before === [field.value, field.checked].join()) continue;
      for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    }
  }

  document.addEventListener("input", ({ target }) => forms().includes(target.form) && keep(target.form));
  document.addEventListener("submit", ({ target }) => {
    if (target.getAttribute("action").endsWith("/logout")) sessionStorage.removeItem(KEY);
    else if (forms().includes(target)) keep(target, true);
  });
  addEventListener("pageshow", ({ persisted }) => {
    const all = drafts();
    const draft = all.find((each) => each.page === page());
    const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
    if (draft && !persisted && (isBack || draft.wasRefused)) restore(draft);
    // A form that was sent and led to the sign-in page was not taken.
    const isSignIn = Boolean(document.querySelector("[data-sign-in]"));
    for (const each of all) Object.assign(each, { wasRefused: isSignIn && (each.isSent || each.wasRefused), isSent: false });
    if (all.length) sessionStorage.setItem(KEY, JSON.stringify(all));
  });
}
