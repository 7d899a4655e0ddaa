// In a preview frame, a link to a section would load the page around the frame.
for (const link of document.querySelectorAll("nav a")) {
  link.onclick = (event) => {
    event.preventDefault();
    const heading = document.querySelector(link.getAttribute("href"));
    scrollBy(0, heading.getBoundingClientRect().top - link.parentNode.offsetHeight - 12);
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  };
}

// On a narrow screen a picture scrolls sideways, which takes the focus to do by keyboard.
for (const picture of document.querySelectorAll("figure:has(> img)")) {
  if (getComputedStyle(picture).overflowX === "auto") picture.tabIndex = 0;
}
