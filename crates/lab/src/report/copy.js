// Makes each copy button of a report copy the command beside it.
for (const button of document.querySelectorAll("button.copy")) {
  const command = /** @type {Element} */ (button.nextElementSibling);
  button.addEventListener("click", async () => {
    // The command is selected too, for a browser that keeps its clipboard from the page.
    getSelection()?.selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
