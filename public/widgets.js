// Starts each widget once it comes near the screen. Until then, a page loads
// none of the program.

const NEAR = "400px";

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        watcher.unobserve(target);
        void startWidget(target);
      }
    }
  },
  { rootMargin: NEAR },
);

for (const widget of document.querySelectorAll("[data-widget]")) {
  if (widget.hasAttribute("data-embedded")) {
    watcher.observe(widget);
  } else {
    void startWidget(widget);
  }
}
