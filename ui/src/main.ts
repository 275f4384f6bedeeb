import { showTheme } from './state/remembered.svelte';
import './styles/tokens.css';
import './styles/base.css';

showTheme();
// Loaded apart, so that the window can show its name meanwhile.
void import('./start');
