/** The class's grid comes with all that the record holds. This adds work that has only just come. */

async function lookForWork() {
  const grid = document.getElementById("grid");
  try {
    const { html = "" } = await post("./lookforwork", new URLSearchParams(location.search));
    const fresh = parsed(html);
    const rows = [fresh, grid].map((each) => [...(each?.querySelectorAll("p, tr") ?? [])]);
    if (new Set(rows.map((all) => all.map((row) => row.innerHTML).join())).size > 1) {
      const { scrollTop = 0, scrollLeft = 0 } = grid?.querySelector(".grid") ?? {};
      grid?.replaceChildren(fresh);
      grid?.querySelector(".grid")?.scrollTo(scrollLeft, scrollTop);
    }
    say("looking", "");
  } catch (error) {
    say("looking", `New work may be missing here. ${inWords(error)}`);
  }
}

document.querySelector("#filters")?.addEventListener("submit", (event) => event.stopPropagation());
if (document.getElementById("grid")) {
  requestAnimationFrame(() => void lookForWork());
}
