// Reloads the page once `mem site serve` has another edition of the site.
function livereload(edition, tab) {
  let asking;

  async function ask() {
    asking?.abort();
    // A browser opens only six connections to a server, so a hidden tab must not hold one.
    if (document.hidden) return;
    const { signal } = (asking = new AbortController());
    while (!signal.aborted) {
      try {
        const answer = await fetch(`/livereload/${edition}/${tab}`, { signal });
        if (!answer.ok) throw new Error(answer.statusText);
        if (Number(await answer.text()) !== edition) return location.reload();
      } catch {
        await new Promise((resume) => setTimeout(resume, 2000)); // the server may come back
      }
    }
  }

  document.addEventListener("visibilitychange", ask);
  addEventListener("pageshow", ask);
}
