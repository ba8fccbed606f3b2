// The connection to the server, and what the page says of it.

import { find } from "./dom.js";
/** @import { Message } from "./types.js" */

export class Link {
  #hasFarewell = false;

  /** @param {(message: Message) => void} receive @param {() => void} onClose */
  constructor(receive, onClose) {
    // The name of the tab outlives a reload, and the server keeps its game under it.
    const address = new URL(`socket?${sessionStorage.getItem("tab") ?? ""}`, location.href);
    this.socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.socket.addEventListener("message", ({ data }) => {
      /** @type {Message} */
      const message = JSON.parse(data);
      if (message.type === "greeting") sessionStorage.setItem("tab", message.tab);
      if (message.type === "farewell") this.#end(message.text);
      else receive(message);
    });
    this.socket.addEventListener("close", () => {
      this.#end("The server has stopped, so this board no longer works. Run “plyward board” for a new one.");
      onClose();
    });
    // A page that is kept for the Back button would keep its search going.
    addEventListener("pagehide", () => {
      this.#hasFarewell = true;
      this.socket.close();
    });
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  /** @param {object} command A file is sent as it is. */
  send(command) {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(command instanceof Blob ? command : JSON.stringify(command));
  }

  /** @param {string} text */
  #end(text) {
    if (this.#hasFarewell) return;
    this.#hasFarewell = true;
    find("farewell", HTMLElement).textContent = text;
    document.body.classList.add("stopped");
  }
}
