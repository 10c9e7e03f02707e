appId: hu.vsza.adsdroid
---
- launchApp
- tapOn: {id: part_name}
- inputText: NE555
- droidsweep: {do: hold, site: hu.vsza.adsdroid.SearchPanel$SearchByPartName.doInBackground}
- tapOn: Search by part name
- setOrientation: LANDSCAPE_LEFT
- droidsweep: {do: release, site: hu.vsza.adsdroid.SearchPanel$SearchByPartName.doInBackground}
