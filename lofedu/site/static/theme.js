// Light or dark: as the system prefers, until the visitor chooses. It runs before the first paint.

{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const follow = () => (root.dataset.theme = system.matches ? "dark" : "light");
  follow();
  system.onchange = follow;
  addEventListener("click", ({ target }) => {
    if (target.id !== "theme") return;
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    sessionStorage.lofeduTheme = root.dataset.theme;
  });
  root.dataset.theme = sessionStorage.lofeduTheme ?? root.dataset.theme;
}

// A browser runs no modules and no Python for a page that was opened as a file.
addEventListener("DOMContentLoaded", () => {
  const loading = document.getElementById("loading");
  if (!loading || location.protocol !== "file:") return;
  loading.textContent = "Python needs a web server. Open this site with: lofedu site FOLDER --serve";
});
