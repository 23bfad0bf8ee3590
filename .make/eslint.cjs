// ESLint's recommended rules and a few more, for the scripts that the build puts in the pages.
const { builtinRules } = require('eslint/use-at-your-own-risk');

const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended).map(([name]) => name);
const browser = ['addEventListener', 'cancelAnimationFrame', 'clearTimeout', 'devicePixelRatio', 'document', 'fetch',
  'history', 'HTMLElement', 'innerHeight', 'IntersectionObserver', 'localStorage', 'location', 'Path2D',
  'requestAnimationFrame', 'ResizeObserver', 'scrollBy', 'scrollY', 'setTimeout', 'URLSearchParams'];
const parsesHtml = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

module.exports = [{
  languageOptions: {
    ecmaVersion: 2022,
    sourceType: 'script',
    globals: Object.fromEntries(browser.map((name) => [name, 'readonly'])),
  },
  rules: {
    ...Object.fromEntries([...recommended, 'eqeqeq', 'no-eval', 'no-var', 'prefer-const'].map((name) => [name, 'error'])),
    'no-restricted-properties': ['error', ...parsesHtml.map((property) => ({ property, message: "Users' text must stay text." }))],
  },
}];
