import './styles/tokens.css';
import './styles/base.css';

// Loaded apart, so that the window can show its name meanwhile.
void import('./start');
