// Progressive enhancement for the LTI pages: posts messages to the LMS, and auto-submits the return form.

// The target origin is "*": the messages contain no private data, and an LMS may use several origins.
const postToPlatform = (message) => (window.opener ?? window.parent).postMessage(message, "*");

new ResizeObserver(() => {
  if (window.parent === window) return;
  postToPlatform({ subject: "lti.frameResize", height: Math.ceil(document.documentElement.offsetHeight) });
}).observe(document.documentElement);

document
  .getElementById("close")
  ?.addEventListener("click", () => postToPlatform({ subject: "org.imsglobal.lti.close" }));
document.getElementById("deep-linking-response")?.submit();

document.getElementById("copy-data")?.addEventListener("click", () => {
  document.getElementById("data-text").select();
  // Unlike `navigator.clipboard`, this needs no permission from the LMS's iframe.
  const isCopied = document.execCommand("copy");
  document.getElementById("copy-status").textContent = isCopied ? "Copied." : "Copy the selected text.";
});
