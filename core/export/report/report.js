// In a preview frame, a link to a section would load the page around the frame.
for (const link of document.querySelectorAll("nav a")) {
  link.onclick = (event) => {
    event.preventDefault();
    scrollBy(0, document.querySelector(link.getAttribute("href")).getBoundingClientRect().top - link.parentNode.offsetHeight - 12);
  };
}
