// Runs before a page's first script. `objects` has the method names of each object of addJavascriptInterface.
function (channel, objects) {
  var ask = window.prompt, parse = JSON.parse, stringify = JSON.stringify;
  Object.keys(objects).forEach(function (name) {
    var object = window[name] = {};
    objects[name].forEach(function (method) {
      object[method] = function () {
        var answer = parse(ask.call(window, channel, stringify([name, method, Array.prototype.slice.call(arguments)])));
        if (answer.error) throw new Error(answer.error);
        return answer.value;
      };
    });
  });
  // HtmlUnit draws no frames, and opens windows where a WebView opens none.
  window.requestAnimationFrame = function (draw) { return setTimeout(function () { draw(performance.now()); }, 16); };
  window.cancelAnimationFrame = function (id) { clearTimeout(id); };
  window.open = function (url) { if (url) location.href = url; return null; };
}
