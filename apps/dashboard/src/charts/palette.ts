import { useTheme } from '../theme';

const LIGHT = {
  lines: ['#1558b0', '#d9730d', '#1a8a70', '#b5397d', '#7a5cc7', '#8a7a12', '#2a9fd0', '#c23b33', '#5b8f22', '#8a5a44'],
  heat: ['#1558b0', '#eef1f5', '#d9730d'],
  text: '#525c69',
  neutral: '#8b95a1',
  grid: '#e8ebef',
  band: 'rgba(90, 100, 115, 0.2)',
};

export type Palette = typeof LIGHT;

const DARK: Palette = {
  lines: ['#62a8ff', '#f2a04b', '#43c6a4', '#ec7fb8', '#ab93f2', '#cdbd4a', '#6fd3f2', '#f2776e', '#94c95a', '#c79b84'],
  heat: ['#62a8ff', '#1f2732', '#f2a04b'],
  text: '#9ba7b6',
  neutral: '#707c8b',
  grid: '#232b36',
  band: 'rgba(170, 182, 200, 0.2)',
};

export function usePalette(): Palette {
  return useTheme() === 'dark' ? DARK : LIGHT;
}
