// The body of a function that puts a switch between the page and the service: `window.bridge` is open, slow or broken.
const pass = window.fetch;
window.fetch = async (url, options) => {
  const isQuery = String(url).endsWith('/call');
  while (isQuery && window.bridge === 'slow') await new Promise((wake) => setTimeout(wake, 50));
  if (!isQuery || window.bridge !== 'broken') return pass(url, options);
  const error = { code: 'unavailable', message: 'The service is out of reach. Start it again.' };
  return Response.json(error, { headers: { 'Tauri-Response': 'error' } });
};
