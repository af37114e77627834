// What the upload form and its preview share.
const POLL_MS = 500;

export function filled(sentence, fields) {
  return sentence.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

export function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

// The reason on an error page. A proxy's own page has none.
export function refusalIn(html) {
  return parsed(html).querySelector("[role=alert]")?.textContent;
}

// Waits for `work`, and meanwhile tells `show` which file the server is reading.
export async function whileReading(address, show, work) {
  let done = false;
  (async () => {
    while (!done) {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      const progress = done ? null : await fetch(address).then((answer) => answer.json()).catch(() => null);
      if (progress?.file && !done) show(progress);
    }
  })();
  try {
    return await work;
  } finally {
    done = true;
  }
}
