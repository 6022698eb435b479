// The browser's stores. One may be switched off or full, and the page must work all the same.

/** `name` is "localStorage" or "sessionStorage". Even naming a store that is switched off throws. */
function store(name) {
  const unsaved = new Map();
  return {
    get(key) {
      try {
        return unsaved.get(key) ?? window[name].getItem(key);
      } catch {
        return null;
      }
    },
    /** Whether the value will outlive the page. If not, neither does an older one. */
    set(key, value) {
      try {
        window[name].setItem(key, value);
        unsaved.delete(key);
        return true;
      } catch {
        this.remove(key);
        unsaved.set(key, value);
        return false;
      }
    },
    remove(key) {
      unsaved.delete(key);
      try {
        window[name].removeItem(key);
      } catch {
        // It holds nothing, then.
      }
    },
  };
}

export const forGood = store("localStorage");
export const forTheTab = store("sessionStorage");
